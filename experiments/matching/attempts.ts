import { readUsd } from '../../match/allowance.ts';
import { MatchDirectory } from '../../match/directory.ts';
import { DIRECTORY_FORMAT } from '../../match/manifest.ts';
import type { MatchHandle, MatchRuntime } from '../../match/runtime.ts';
import type { Scoreboard } from '../../match/scoreboard.ts';
import type { SeatSpec } from '../../match/spec.ts';
import { currentScoreboard } from '../../match/stored-scoreboard.ts';
import type { Trial } from '../../match/trial.ts';
import type { MatchArchive, StoredMatch } from '../archive.ts';
import { voidCause } from '../outcome.ts';
import type { ExperimentRecord } from '../record.ts';

/** One try at a planned match, from its resource and its directory together. */
export interface Attempt {
  id: string;
  experiment: string;
  trial: Pick<Trial, 'planned' | 'attempt'>;
  scoreboard: Scoreboard | undefined;
  /** Undefined until its directory exists. */
  seats: SeatSpec[] | undefined;
  /** Undefined once it has been stopped. */
  handle: MatchHandle | undefined;
  /** `damaged`: it had a result, and its files cannot be read now. */
  state: 'live' | 'finished' | 'void' | 'damaged';
  voidCause?: string;
  /** Ahead of the scoreboard, which lags by up to a turn. Undefined once that is final. */
  spentUsd?: number | undefined;
  damage?: string;
}

export const isParked = ({ scoreboard }: Attempt): boolean => !!scoreboard?.parked?.length;

function stateOf(
  scoreboard: Scoreboard | undefined,
  stored: StoredMatch | undefined,
  exists: boolean,
): Pick<Attempt, 'state' | 'voidCause'> {
  // A match is stopped for a lost seat only once its directory says so, which keeps the reason on record.
  const evidence = scoreboard?.phase === 'Failed' ? scoreboard : stored?.scoreboard;
  const cause = evidence && voidCause(stored?.manifest ?? { format: DIRECTORY_FORMAT, seats: [] }, evidence);
  if (cause) return { state: 'void', voidCause: cause };
  if (stored?.scoreboard?.done) return { state: 'finished' };
  return exists ? { state: 'live' } : { state: 'void', voidCause: 'it was deleted before its end' };
}

export async function readAttempts(
  runtime: MatchRuntime,
  archive: MatchArchive,
  records: readonly ExperimentRecord[],
): Promise<Attempt[]> {
  // Resources first. A match that ends and is removed in between is then still found, finished, on disk.
  const handles = (await runtime.list()).filter(({ trial }) => trial);
  const scoreboards = await Promise.all(handles.map((handle) => currentScoreboard(archive.dataDirectory, handle)));
  const existing = new Map(handles.map((handle, index) => [handle.id, { handle, latest: scoreboards[index] }]));
  const directories = new Map((await archive.matches()).map((stored) => [stored.manifest.id, stored]));

  const damaged = [...archive.damaged].flatMap(([id, damage]) =>
    records.flatMap(({ name: experiment, results }): Attempt[] => {
      const result = results?.[id];
      const trial = result && { planned: result.key, attempt: result.attempt };
      const unknown = { scoreboard: undefined, seats: undefined, handle: undefined };
      return trial ? [{ id, experiment, trial, ...unknown, state: 'damaged', damage }] : [];
    }),
  );
  for (const { id } of damaged) existing.delete(id);

  const readable = [...new Set([...directories.keys(), ...existing.keys()])].flatMap((id): Attempt[] => {
    const { handle, latest } = existing.get(id) ?? {};
    const stored = directories.get(id);
    const { experiment, trial } = stored?.manifest ?? handle ?? {};
    if (!experiment || !trial) return [];
    const scoreboard = stored?.scoreboard?.done ? stored.scoreboard : (latest ?? stored?.scoreboard);
    const seats = stored?.manifest.seats;
    return [{ id, experiment, trial, scoreboard, seats, handle, ...stateOf(scoreboard, stored, handle !== undefined) }];
  });
  for (const attempt of readable.filter(({ state }) => state !== 'finished')) {
    attempt.spentUsd = await readUsd(MatchDirectory.of(archive.dataDirectory, attempt.id), 'spent');
  }
  return [...readable, ...damaged];
}
