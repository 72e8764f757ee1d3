import { writeUsd } from '../../match/allowance.ts';
import { MatchDirectory } from '../../match/directory.ts';
import type { Attempt } from './attempts.ts';
import type { Decision } from './decision.ts';

/** What is left of the cap for each match that is in play or about to be. Undefined with no cap. */
export function shareOfCap(capUsd: number | undefined, { progress, start }: Decision): number | undefined {
  return capUsd && Math.max(0, capUsd - progress.spentUsd) / Math.max(1, progress.running + start.length);
}

/** Lets a match spend this much more than it has. */
export function allow(
  dataDirectory: string,
  { id, spentUsd = 0 }: Pick<Attempt, 'id' | 'spentUsd'>,
  shareUsd: number | undefined,
): Promise<void> {
  const allowance = shareUsd === undefined ? undefined : spentUsd + shareUsd;
  return writeUsd(MatchDirectory.of(dataDirectory, id), 'allowance', allowance);
}
