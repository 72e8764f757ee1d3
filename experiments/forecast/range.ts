export interface Range {
  low: number;
  expected: number;
  high: number;
}

export type Bound = keyof Range;

export const rangeOf = (value: (bound: Bound) => number): Range => ({
  low: value('low'),
  expected: value('expected'),
  high: value('high'),
});

/** Lows add to lows and highs to highs: players share seeds, so they tend to miss on the same side. */
export const sumOf = (ranges: readonly Range[]): Range =>
  rangeOf((bound) => ranges.reduce((sum, range) => sum + range[bound], 0));
