// The score margin: by least squares, a seat's points are its match's level plus its entry's margin. Within a seed
// every entry plays every start, so the land cancels out.
// biome-ignore-all lint/style/noNonNullAssertion: every entry is an index in range
import type { Row } from '../../match/scoreboard.ts';
import { SEAT_COUNT } from '../../seat/seats.ts';
import type { SeedFit } from './estimates.ts';
import { cholesky, solve, zeros } from './matrix.ts';

interface ScoredMatch {
  seed: number;
  seats: readonly { entry: number; points: number }[];
}

/** A casualty and a DNF get the least that any seat can have, so neither gains by stopping early. */
export const pointsOf = ({ alive, dnf, score }: Pick<Row, 'alive' | 'dnf' | 'score'>): number =>
  alive && !dnf ? Math.max(0, score) : 0;

/** For a mean of ranks, in which a DNF is last. */
export const rankOf = ({ dnf, rank }: Pick<Row, 'dnf' | 'rank'>): number => (dnf ? SEAT_COUNT : rank);

/** Adds to each entry how far its seats are above their match's mean, once `margins` are taken off. */
function addResiduals(sums: Float64Array, { seats }: ScoredMatch, margins?: Float64Array): void {
  const left = seats.map(({ entry, points }) => points - (margins?.[entry] ?? 0));
  const level = left.reduce((a, b) => a + b, 0) / seats.length;
  for (const [index, { entry }] of seats.entries()) sums[entry]! += left[index]! - level;
}

/** The entries must all be linked by shared matches. */
export function fitMargins(entries: number, matches: readonly ScoredMatch[]): SeedFit {
  // Only differences are known. The ones hold the sum of the margins at 0, and change no difference.
  const normal = zeros(entries).map((row) => row.fill(1));
  const totals = new Float64Array(entries);
  for (const match of matches) {
    addResiduals(totals, match);
    for (const { entry } of match.seats) {
      normal[entry]![entry]! += 1;
      for (const other of match.seats) normal[entry]![other.entry]! -= 1 / match.seats.length;
    }
  }
  const information = cholesky(normal);
  const parameters = solve(information, totals);
  const seeds = [...Map.groupBy(matches, ({ seed }) => seed).values()].map((same) => {
    const score = new Float64Array(entries);
    for (const match of same) addResiduals(score, match, parameters);
    return { score, entries: new Set(same.flatMap(({ seats }) => seats.map(({ entry }) => entry))) };
  });
  return { parameters, information, seeds, priorVariance: 0 };
}
