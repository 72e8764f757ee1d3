import type { Interval, SeedFit } from './estimates.ts';
import { type Fit, fitPlackettLuce, PSEUDO_WINS, type Ranking } from './plackett-luce.ts';

interface Contest {
  seed: number;
  ranking: Ranking;
}

export interface Strength {
  /** The log of its Plackett-Luce worth, less the reference's. */
  rating: number;
  /** At 95%. Null with too few seeds. */
  interval: Interval | null;
  seeds: number;
}

/** An entry that never lost would have no spread over seeds, so each one's imaginary half win counts as evidence too. */
export function fitStrengths(entries: number, contests: readonly Contest[]): SeedFit & Pick<Fit, 'ties'> {
  const bySeed = [...Map.groupBy(contests, ({ seed }) => seed).values()].map((same) =>
    same.map(({ ranking }) => ranking),
  );
  const { score, ...fit } = fitPlackettLuce(entries, bySeed.flat());
  const seeds = bySeed.map((rankings) => ({ score: score(rankings), entries: new Set(rankings.flat(2)) }));
  return { ...fit, seeds, priorVariance: PSEUDO_WINS };
}
