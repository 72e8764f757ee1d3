import { studentt } from 'jstat';
import { dot, type Matrix, solve } from './matrix.ts';

/** With fewer, the spread between seeds is too poorly known to stand on. */
export const FEWEST_SEEDS = 5;

export type Interval = [low: number, high: number];

/** A model with one parameter for each entry, fitted to the matches of several seeds. */
export interface SeedFit {
  parameters: Float64Array;
  /** The Cholesky factor of the information matrix. */
  information: Matrix;
  /** By seed: the gradient of its matches at the fit, and the entries that played in them. */
  seeds: { score: Float64Array; entries: ReadonlySet<number> }[];
  /** The variance of each parameter's score that does not come from the matches. */
  priorVariance: number;
}

export interface Estimate {
  value: number;
  /** At 95%. Null with too few seeds. */
  interval: Interval | null;
}

export interface Gap {
  value: number;
  /** The standard error. Null with too few seeds. */
  error: number | null;
  seeds: number;
}

const quantiles = new Map<string, number>();

export const tQuantile = (chance: number, freedom: number): number =>
  quantiles.getOrInsertComputed(`${chance} ${freedom}`, () => studentt.inv(chance, freedom));

export function estimateOf({ value, error, seeds }: Gap): Estimate {
  if (error === null) return { value, interval: null };
  const reach = error * tQuantile(0.975, seeds - 1);
  return { value, interval: [value - reach, value + reach] };
}

/** How sure the results make it that the true gap is above 0. */
export const confidenceOf = ({ value, error, seeds }: Gap): number | null =>
  error === null ? null : studentt.cdf(value / Math.max(error, 1e-12), seeds - 1);

/** The mean of some entries' parameters, and how far the evidence would move it. */
interface Mean {
  value: number;
  influence: Float64Array;
  bySeed: Float64Array;
  seeds: number;
}

function squaredDistance(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += ((a[index] ?? 0) - (b[index] ?? 0)) ** 2;
  return sum;
}

/**
 * Differences between entries, with their errors. The matches of one seed share a map, so the seed is the unit of
 * evidence: the variance is the sandwich estimate over seeds, read against Student's t.
 */
export class Estimates {
  private readonly fit: SeedFit;
  private readonly single: Mean[] = [];
  private readonly reference: Mean;

  constructor(fit: SeedFit, reference: readonly number[]) {
    this.fit = fit;
    this.reference = this.meanOf(reference);
  }

  seedsOf(entry: number): number {
    return this.fit.seeds.filter(({ entries }) => entries.has(entry)).length;
  }

  /** Entry `a` less entry `b`, or less the mean of the reference. */
  gap(a: number, b?: number): Gap {
    const [first, second] = [this.of(a), b === undefined ? this.reference : this.of(b)];
    // A difference is no better known than the less known of its sides.
    const seeds = Math.min(first.seeds, second.seeds);
    const value = first.value - second.value;
    if (seeds < FEWEST_SEEDS) return { value, error: null, seeds };
    const spread = (squaredDistance(first.bySeed, second.bySeed) * seeds) / (seeds - 1);
    const prior = this.fit.priorVariance && this.fit.priorVariance * squaredDistance(first.influence, second.influence);
    return { value, error: Math.sqrt(spread + prior), seeds };
  }

  private of(entry: number): Mean {
    this.single[entry] ??= this.meanOf([entry]);
    return this.single[entry];
  }

  private meanOf(entries: readonly number[]): Mean {
    const { parameters, information, seeds } = this.fit;
    const weights = new Float64Array(parameters.length);
    for (const entry of entries) weights[entry] = 1 / entries.length;
    const influence = solve(information, weights);
    return {
      value: dot(weights, parameters),
      influence,
      bySeed: Float64Array.from(seeds, ({ score }) => dot(influence, score)),
      seeds: Math.max(...entries.map((entry) => this.seedsOf(entry))),
    };
  }
}
