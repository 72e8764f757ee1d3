import { studentt } from 'jstat';
import { dot, solve } from './matrix.ts';
import { fitPlackettLuce, PSEUDO_WINS, type Ranking } from './plackett-luce.ts';

/** With fewer, the spread between seeds is too poorly known to stand on. */
export const FEWEST_SEEDS = 5;

export interface Contest {
  seed: number;
  ranking: Ranking;
}

export interface Strength {
  /** The log-odds of finishing ahead of the reference. */
  rating: number;
  /** At 95%. Null with too few seeds. */
  interval: [number, number] | null;
  seeds: number;
}

export interface Strengths {
  of(entry: number): Strength;
  /** How sure the results make it that `a` is truly the stronger. Null with too few seeds. */
  confidence(a: number, b: number): number | null;
}

/**
 * Rates entries 0 to `entries - 1` against the mean of those in `reference`.
 *
 * The matches of one seed share a map, so the seed is the unit of evidence: the variance is the sandwich
 * estimate over seeds, read against Student's t. An entry that never lost would have no spread at all that
 * way, so each one's imaginary half win counts as evidence too.
 */
export function estimateStrengths(
  entries: number,
  contests: readonly Contest[],
  reference: readonly number[],
): Strengths {
  const bySeed = [...Map.groupBy(contests, ({ seed }) => seed).values()].map((same) =>
    same.map(({ ranking }) => ranking),
  );
  const { parameters, information, score } = fitPlackettLuce(entries, bySeed.flat());
  const scores = bySeed.map(score);
  const fields = bySeed.map((rankings) => new Set(rankings.flat(2)));
  const seedsOf = (entry: number): number => fields.filter((field) => field.has(entry)).length;

  const meanOf = (some: readonly number[]): Float64Array => {
    const weights = new Float64Array(parameters.length);
    for (const entry of some) weights[entry] = 1 / some.length;
    return weights;
  };
  /** A weighted sum of the parameters: its value, and how far a unit of each one's score would move it. */
  const measure = (weights: Float64Array): { value: number; influence: Float64Array } => ({
    value: dot(weights, parameters),
    influence: solve(information, weights),
  });
  const measures = Array.from({ length: entries }, (_, entry) => measure(meanOf([entry])));
  const origin = measure(meanOf(reference));
  const referenceSeeds = Math.max(...reference.map(seedsOf));

  const compare = (a = origin, b = origin, seeds = 0): { gap: number; error: number | null } => {
    const influence = a.influence.map((value, index) => value - (b.influence[index] ?? 0));
    const spread = scores.reduce((sum, seedScore) => sum + dot(influence, seedScore) ** 2, 0);
    const variance = (spread * seeds) / (seeds - 1) + PSEUDO_WINS * dot(influence, influence);
    return { gap: a.value - b.value, error: seeds < FEWEST_SEEDS ? null : Math.sqrt(variance) };
  };

  return {
    of(entry) {
      const seeds = seedsOf(entry);
      // A rating against one entry is no better known than that entry is.
      const evidence = Math.min(seeds, referenceSeeds);
      const { gap, error } = compare(measures[entry], origin, evidence);
      const margin = error === null ? null : error * studentt.inv(0.975, evidence - 1);
      return { rating: gap, interval: margin === null ? null : [gap - margin, gap + margin], seeds };
    },
    confidence(a, b) {
      const seeds = Math.min(seedsOf(a), seedsOf(b));
      const { gap, error } = compare(measures[a], measures[b], seeds);
      return error === null ? null : studentt.cdf(gap / error, seeds - 1);
    },
  };
}
