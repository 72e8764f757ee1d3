import { on, once } from 'node:events';
import { MatchArchive } from '../../experiments/archive.ts';
import type { BoardQuery } from '../../experiments/ratings/boards.ts';
import type { Leaderboard } from '../../experiments/ratings/leaderboard.ts';
import { type Child, startChild } from '../../lib/child.ts';
import { Refusal } from '../../lib/refusal.ts';
import { SerialQueue } from '../../lib/serial-queue.ts';
import type { ApiContext } from '../context.ts';

/** Leaderboards from a process of their own: fitting thousands of matches takes seconds, and no seat may wait for it. */
export class Rater {
  private readonly context: ApiContext;
  private readonly questions = new SerialQueue();
  private child: Child | undefined;

  constructor(context: ApiContext) {
    this.context = context;
  }

  /** As `Leaderboards.list`. Questions go one at a time, so each answer is the last question's. */
  list(query: BoardQuery): Promise<Leaderboard[]> {
    return this.questions.add(() => this.ask(query));
  }

  /** The end of the process fails the question in hand, and the next question starts another. */
  private async ask(query: BoardQuery): Promise<Leaderboard[]> {
    if (!this.child || this.child.ended.aborted) {
      this.child = startChild(['rater', '--data', this.context.dataDirectory], { signal: this.context.closing });
    }
    const { process, ended } = this.child;
    process.send(query);
    const [{ boards, refusal }] = await once(process, 'message', { signal: ended });
    if (refusal) throw new Refusal(refusal.status, refusal.message);
    return boards;
  }
}

/** The other end: answers the API that started this process, for as long as that lives. */
export async function answerRatingQuestions(dataDirectory: string): Promise<void> {
  const { Leaderboards } = await import('../../experiments/ratings/boards.ts');
  const leaderboards = new Leaderboards(new MatchArchive(dataDirectory));
  process.channel?.ref();
  for await (const [query] of on(process, 'message')) {
    const answer = await leaderboards.list(query).then(
      (boards) => ({ boards }),
      (error) => {
        if (!(error instanceof Refusal)) throw error;
        return { refusal: { status: error.status, message: error.message } };
      },
    );
    process.send?.(answer, () => {});
  }
}
