import type { Row, Scoreboard } from '../match/scoreboard.ts';
import { totalCostUsd, usagesOf } from '../match/usage.ts';
import { isAnchor } from '../seat/seats.ts';

/** Why a match can give no result, whether or not it has ended. Undefined for a sound one. */
export function voidCause({ phase, error, rank }: Scoreboard): string | undefined {
  if (phase === 'Failed') return `it failed: ${error}`;
  const outage = rank.find(({ dnfCause }) => dnfCause === 'outage');
  if (outage) return `${outage.challenger} lost its seat to a provider outage`;
  // No player can bring this about alone: the drivers were gone, or could not reach the match.
  const played = rank.filter(({ challenger, alive }) => alive && !isAnchor(challenger));
  const turns = played.map(({ dnfTurn = 0 }) => dnfTurn);
  const together = Math.max(...turns) - Math.min(...turns) <= 1;
  if (played.length > 1 && together && played.every(({ dnfCause }) => dnfCause === 'deadline')) {
    return 'every player fell silent at once';
  }
  return undefined;
}

export const hasResult = (scoreboard: Scoreboard | undefined): scoreboard is Scoreboard =>
  scoreboard?.done === true && voidCause(scoreboard) === undefined;

export const seatCostUsd = (row: Row): number => totalCostUsd(usagesOf(row));
