import { driverOf } from '../match/drivers.ts';
import type { Manifest } from '../match/manifest.ts';
import type { Row, Scoreboard } from '../match/scoreboard.ts';
import { isAnchor } from '../seat/seats.ts';
import type { StoredMatch } from './archive.ts';

export type Result = StoredMatch & { scoreboard: Scoreboard };

/**
 * Why a match can give no result, whether or not it has ended. Undefined for a sound one. No player can bring any of
 * these about, except in a match of format 1, which keeps the rule that it began under.
 */
export function voidCause(
  { format, seats }: Pick<Manifest, 'format' | 'seats'>,
  { phase, error, rank }: Scoreboard,
): string | undefined {
  if (phase === 'Failed') return `it failed: ${error}`;
  const outage = format === 1 && rank.find(({ dnfCause }) => dnfCause === 'outage');
  if (outage) return `${outage.challenger} lost its seat to a provider outage`;

  const played = rank.filter(({ challenger, alive }) => alive && !isAnchor(challenger));
  const turns = played.map(({ dnfTurn = 0 }) => dnfTurn);
  const together = played.length > 1 && Math.max(...turns) - Math.min(...turns) <= 1;
  const isOwn = ({ seat }: Row): boolean =>
    format === 1 || (!!seats[seat] && driverOf(seats[seat], 'defuser') === 'built-in');
  const allSilent = together && played.every((row) => row.dnfCause === 'deadline' && isOwn(row));
  return allSilent ? 'every player fell silent at once' : undefined;
}

export const hasResult = (match: StoredMatch): match is Result =>
  match.scoreboard?.done === true && voidCause(match.manifest, match.scoreboard) === undefined;

const plannedAs = ({ manifest }: StoredMatch): string => `${manifest.experiment}/${manifest.trial.planned}`;

/** A match that was deleted halfway looks live on disk, until it is replayed. */
export function voidsOf(matches: readonly StoredMatch[]): StoredMatch[] {
  const tries = Map.groupBy(matches, plannedAs);
  const isReplayed = (match: StoredMatch): boolean =>
    tries.get(plannedAs(match))?.some(({ manifest }) => manifest.trial.attempt > match.manifest.trial.attempt) ?? false;
  return matches.filter(
    (match) =>
      (match.scoreboard && voidCause(match.manifest, match.scoreboard)) ||
      (!match.scoreboard?.done && isReplayed(match)),
  );
}

/** Should a planned match ever have two results, the first attempt's counts. */
export function resultsOf(matches: readonly StoredMatch[]): Result[] {
  const results = matches.filter(hasResult).sort((a, b) => a.manifest.trial.attempt - b.manifest.trial.attempt);
  return [...Map.groupBy(results, plannedAs).values()].flatMap((same) => same.slice(0, 1));
}
