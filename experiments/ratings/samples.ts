import { type Estimate, estimateOf } from './estimates.ts';

export const meanOf = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0) / values.length;

/** The variance of the mean of at least two values. */
export function varianceOfMean(values: readonly number[]): number {
  const mean = meanOf(values);
  return meanOf(values.map((value) => (value - mean) ** 2)) / (values.length - 1);
}

/** The mean, with Student's interval if there are at least `fewest` values. */
export function meanEstimate(values: readonly number[], fewest: number): Estimate {
  const error = values.length < fewest ? null : Math.sqrt(varianceOfMean(values));
  return estimateOf({ value: meanOf(values), error, seeds: values.length });
}

/** The mean of `a` less that of `b`, two independent samples, with Welch's interval. It has none for single values. */
export function differenceOfMeans(a: readonly number[], b: readonly number[]): Estimate {
  const value = meanOf(a) - meanOf(b);
  if (Math.min(a.length, b.length) < 2) return { value, interval: null };
  const [first, second] = [varianceOfMean(a), varianceOfMean(b)];
  const freedom = (first + second) ** 2 / (first ** 2 / (a.length - 1) + second ** 2 / (b.length - 1)) || 1;
  return estimateOf({ value, error: Math.sqrt(first + second), seeds: freedom + 1 });
}
