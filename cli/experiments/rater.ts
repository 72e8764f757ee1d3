import { on } from 'node:events';
import { MatchArchive } from '../../experiments/archive.ts';
import { Leaderboards } from '../../experiments/ratings/boards.ts';

/** Answers the API that started this process, for as long as that lives. */
export async function rater({ data }: { data: string }): Promise<void> {
  const leaderboards = new Leaderboards(new MatchArchive(data));
  process.channel?.ref();
  for await (const [{ word }] of on(process, 'message')) process.send?.(await leaderboards.list(word), () => {});
}
