// A sequential t-test (Rushton's) on two teams' difference in margin, seed by seed. Between equals its likelihood
// ratio is a martingale with mean 1, so by Ville's inequality it ever reaches 20 with a chance of at most 5%.
import type { Result } from '../outcome.ts';
import { FEWEST_SEEDS } from './estimates.ts';
import { fitMargins, pointsOf } from './margins.ts';

/** The gaps that the test is tuned for, in standard deviations of one seed's difference. The weights sum to 1. */
const GAPS = [
  { gap: 1, weight: 0.85 },
  { gap: 2.5, weight: 0.15 },
];
const DIFFERENT_AT = 20;
const CLOSE_AT = 0.1;

export interface Verdict {
  /** `close`: the gap, if any, is too small to show in a few more seeds. */
  order: 'ahead' | 'behind' | 'close';
  seeds: number;
}

/** How much likelier the differences are with this gap, either way, than with none: a series for Kummer's function. */
function likelihoodRatio(gap: number, count: number, sum: number, squares: number): number {
  const z = squares === 0 ? 0 : (gap * sum) ** 2 / (2 * squares);
  let term = Math.exp((-count * gap ** 2) / 2);
  let total = term;
  for (let k = 0; term > 1e-12 * total; k++) {
    term *= ((count / 2 + k) * z) / ((0.5 + k) * (k + 1));
    total += term;
  }
  return total;
}

/** The first verdict that the differences reach, in their order. Later ones do not change it. */
export function verdictOn(differences: readonly number[]): Verdict | undefined {
  let [seeds, sum, squares] = [0, 0, 0];
  for (const difference of differences) {
    seeds++;
    sum += difference;
    squares += difference ** 2;
    if (seeds < FEWEST_SEEDS) continue;
    const ratio = GAPS.reduce(
      (total, { gap, weight }) => total + weight * likelihoodRatio(gap, seeds, sum, squares),
      0,
    );
    if (ratio >= DIFFERENT_AT) return { order: sum > 0 ? 'ahead' : 'behind', seeds };
    if (ratio <= CLOSE_AT) return { order: 'close', seeds };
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
