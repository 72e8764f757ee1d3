import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { startChild } from '../../core/child.ts';
import type { Leaderboard } from '../../experiments/ratings/leaderboard.ts';
import type { ApiContext } from '../context.ts';

interface Running {
  process: ChildProcess;
  ended: AbortSignal;
}

/** Leaderboards from a process of their own: fitting thousands of matches takes seconds, and no seat may wait for it. */
export class Rater {
  private readonly context: ApiContext;
  private running: Running | undefined;
  private lastAsked: Promise<unknown> = Promise.resolve();

  constructor(context: ApiContext) {
    this.context = context;
  }

  /** As `Leaderboards.list`. Questions go one at a time, so each answer is the last question's. */
  list(word?: string): Promise<Leaderboard[]> {
    const answer = this.lastAsked.then(() => this.ask(word));
    this.lastAsked = answer.catch(() => {});
    return answer;
  }

  /** The end of the process fails the question in hand, and the next question starts another. */
  private async ask(word: string | undefined): Promise<Leaderboard[]> {
    if (!this.running || this.running.ended.aborted) this.running = this.start();
    const { process, ended } = this.running;
    process.send({ word });
    const [boards] = await once(process, 'message', { signal: ended });
    return boards;
  }

  private start(): Running {
    const { dataDirectory, closing } = this.context;
    const { process, failure } = startChild(['rater', '--data', dataDirectory], { signal: closing });
    const ended = new AbortController();
    void failure.then((how) => ended.abort(new Error(`the rater ended: ${how}`)));
    return { process, ended: ended.signal };
  }
}
