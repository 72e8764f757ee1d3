// A triangular sequential test on two teams' difference in margin, seed by seed. Its statistic is the sum of the
// differences over the root of their sum of squares, so between equals it does not depend on how much they vary.
import type { Result } from '../outcome.ts';
import { fitMargins, pointsOf } from './margins.ts';

// The two bounds were chosen together, by simulation: equals cross the upper one first in under 5% of studies.
// A pair that has been called close must stay so, or that share would rise.
const DIFFERENT_AT = 2.21;
/** It meets the upper bound at 24 seeds, so no pair takes more. */
const closeAt = (seeds: number): number => 0.47 + 0.075 * seeds;
/** Equals agree in sign on five seeds once in 16 studies, which is too often. */
const FEWEST_FOR_DIFFERENT = 6;
const FEWEST_FOR_CLOSE = 3;

export interface Verdict {
  /** `close`: the gap, if any, is unlikely to show in a few more seeds. */
  order: 'ahead' | 'behind' | 'close';
  seeds: number;
}

/** The first verdict that the differences reach, in their order. Later ones do not change it. */
export function verdictOn(differences: readonly number[]): Verdict | undefined {
  let [seeds, sum, squares] = [0, 0, 0];
  for (const difference of differences) {
    seeds++;
    sum += difference;
    squares += difference ** 2;
    const evidence = Math.abs(sum) / Math.sqrt(squares) || 0;
    if (seeds >= FEWEST_FOR_DIFFERENT && evidence >= DIFFERENT_AT)
      return { order: sum > 0 ? 'ahead' : 'behind', seeds };
    if (seeds >= FEWEST_FOR_CLOSE && evidence <= closeAt(seeds)) return { order: 'close', seeds };
  }
  return undefined;
}

/** Each team's margin on one finished seed. `teamsOf` gives a match's teams by seat. */
export function marginsOnSeed<Team>(
  results: readonly Result[],
  teamsOf: (result: Result) => readonly Team[],
): Map<Team, number> {
  const teams = [...new Set(results.flatMap(teamsOf))];
  const matches = results.map((result) => ({
    seed: result.manifest.seed,
    seats: result.scoreboard.rank.map((row) => ({
      entry: teams.indexOf(teamsOf(result)[row.seat] as Team),
      points: pointsOf(row),
    })),
  }));
  const { parameters } = fitMargins(teams.length, matches);
  // Rounded, so that the last digits of the fit do not pass for a steady difference.
  return new Map(teams.map((team, index) => [team, Math.round(1e6 * (parameters[index] ?? 0)) / 1e6]));
}

/** The teams, best first, each with its verdict against the next. Undefined until every two neighbours have one. */
export function settledOrder<Team>(
  teams: readonly Team[],
  seeds: readonly ReadonlyMap<Team, number>[],
): { team: Team; next?: Verdict['order'] }[] | undefined {
  const total = (team: Team): number => seeds.reduce((sum, margins) => sum + (margins.get(team) ?? 0), 0);
  const order = teams.toSorted((a, b) => total(b) - total(a));
  const verdicts = order.slice(1).map((b, at) => {
    const a = order[at] as Team;
    return verdictOn(seeds.map((margins) => (margins.get(a) ?? 0) - (margins.get(b) ?? 0)));
  });
  if (verdicts.length === 0 || verdicts.includes(undefined)) return undefined;
  return order.map((team, at) => ({ team, next: verdicts[at]?.order }));
}
