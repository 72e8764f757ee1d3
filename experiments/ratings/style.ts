import { compareText } from '../../lib/names.ts';
import type { SeatStyle } from '../../match/scoreboard.ts';
import type { Appearance } from './entries.ts';
import { meanOf } from './samples.ts';

const REFUSALS_SHOWN = 3;

/** How an entry plays. Each figure is the mean for a seat. */
export interface Style extends Omit<SeatStyle, 'refusals'> {
  /** The commonest first. */
  refusals: { code: string; count: number }[];
}

/** Null where none of its matches recorded a style. */
export function styleOf(appearances: readonly Appearance[]): Style | null {
  const styles = appearances.flatMap(({ style }) => style ?? []);
  if (styles.length === 0) return null;
  const mean = (value: (style: SeatStyle) => number): number => meanOf(styles.map(value));
  const codes = new Set(styles.flatMap(({ refusals }) => Object.keys(refusals)));
  return {
    citiesFounded: mean(({ citiesFounded }) => citiesFounded),
    technologies: mean(({ technologies }) => technologies),
    attacks: mean(({ attacks }) => attacks),
    treatiesBroken: mean(({ treatiesBroken }) => treatiesBroken),
    refusals: [...codes]
      .map((code) => ({ code, count: mean(({ refusals }) => refusals[code] ?? 0) }))
      .sort((a, b) => b.count - a.count || compareText(a.code, b.code))
      .slice(0, REFUSALS_SHOWN),
  };
}
