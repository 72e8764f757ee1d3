import { counted } from '../../lib/counted.ts';
import { ROLES } from '../../seat/seats.ts';
import type { Result } from '../outcome.ts';
import { isOutside } from './entries.ts';
import { FEWEST_SEEDS } from './estimates.ts';

interface Rated {
  entries: readonly { interval: unknown; group: number }[];
  seeds: number;
  voided: number;
}

function changedOutsiders(results: readonly Result[]): string[] {
  const players = results
    .flatMap(({ manifest }) => manifest.seats)
    .flatMap((seat) => ROLES.flatMap((role) => (isOutside(seat, role) && seat.players?.[role]) || []));
  return [...Map.groupBy(players, ({ name }) => name)]
    .filter(([, same]) => new Set(same.map(({ fingerprint }) => fingerprint)).size > 1)
    .map(([name]) => name)
    .sort();
}

/** What a reader must know before trusting a leaderboard. */
export function notesOn({ entries, seeds, voided }: Rated, results: readonly Result[]): string[] {
  if (results.length === 0) return [`No match has a result: ${counted(voided, 'attempt was', 'attempts were')} void.`];
  const interfaces = [...new Set(results.map(({ manifest }) => manifest.interfaceVersion))].sort();
  const thin = entries.filter(({ interval }) => !interval).length;
  const changed = changedOutsiders(results);
  return [
    seeds < FEWEST_SEEDS &&
      `Too few seeds for an interval: these matches use ${seeds}, and it takes ${FEWEST_SEEDS}. The order may be chance.`,
    seeds >= FEWEST_SEEDS &&
      thin > 0 &&
      `Too few seeds for an interval for ${thin} of the entries: each must be compared on ${FEWEST_SEEDS}.`,
    entries.some(({ group }) => group > 1) &&
      'Some entries have never met, even through others. Each group is rated against its own mean, and groups do not compare. Play them in one experiment.',
    changed.length > 0 && `Played from outside under more than one fingerprint: ${changed.join(', ')}.`,
    interfaces.length > 1 &&
      `meerkat was upgraded between these matches, so their seats were told different things (interface versions ${interfaces.join(' and ')}).`,
  ].filter((note) => note !== false);
}
