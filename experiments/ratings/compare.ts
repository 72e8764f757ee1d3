import type { Row } from '../../match/scoreboard.ts';
import type { MatchArchive } from '../archive.ts';
import { differences } from '../conditions.ts';
import { resultsOf } from '../outcome.ts';
import { findStudies, type Study } from './boards.ts';
import { type Appearance, appearancesIn, isRated } from './entries.ts';
import { type Estimate, FEWEST_SEEDS } from './estimates.ts';
import { ratedGroups } from './group.ts';
import { type Leaderboard, type LeaderboardEntry, labelled, leaderboardOf, type Pair, pairOf } from './leaderboard.ts';
import { pointsOf, rankOf } from './margins.ts';
import { meanEstimate, meanOf } from './samples.ts';

/** `a` less `b`. The fields of a Pair are there when both are on one leaderboard. */
export interface Comparison extends Partial<Omit<Pair, 'a' | 'b'>> {
  a: { label: string; suite: Leaderboard['suite'] };
  b: { label: string; suite: Leaderboard['suite'] };
  /** The conditions in which their suites differ. */
  differsIn: string[];
  /** Those that both have played. */
  seeds: number;
  /** In points of score, paired by seed. On one leaderboard it allows for their rivals too. */
  margin: Estimate;
  /** In mean rank, paired by seed. Lower is better, and a DNF is last. */
  rank: Estimate;
}

interface Side {
  study: Study;
  board: Leaderboard;
  entry: LeaderboardEntry;
}

const fieldsOf = ({ matches }: Study): Appearance[][] =>
  resultsOf(matches).map((result) => appearancesIn(result).filter(isRated));

/** Each leaderboard's entry of this name. The name may end in `@SUITE`. */
async function sidesNamed(archive: MatchArchive, name: string, suite: string | undefined): Promise<Side[]> {
  const search = async (label: string, word: string | undefined) => {
    const boards = (await findStudies(archive, { word })).flatMap((study) => {
      const board = leaderboardOf(study.matches, study.settings);
      return board ? { study, board } : [];
    });
    const found = boards.flatMap((one) => {
      const entry = labelled(one.board.entries, label);
      return entry ? { ...one, entry } : [];
    });
    return { found, labels: new Set(boards.flatMap(({ board }) => board.entries.map(({ label }) => label))) };
  };
  const [, label, word] = /^(.+)@([^@]+)$/.exec(name) ?? [];
  const whole = await search(name, suite);
  const { found, labels } = whole.found.length === 0 && label ? await search(label, word) : whole;
  if (found.length > 0) return found;
  throw new Error(
    `no entry is named ${name}; ${labels.size > 0 ? `choose from ${[...labels].slice(0, 30).join(', ')}` : 'there are no results here'}`,
  );
}

function choose(as: readonly Side[], bs: readonly Side[]): [Side, Side] {
  const all = as.flatMap((a) => bs.map((b): [Side, Side] => [a, b]));
  const distinct = all.filter(([a, b]) => a.study.id !== b.study.id || a.entry.id !== b.entry.id);
  const together = distinct.filter(([a, b]) => a.study.id === b.study.id);
  const [chosen, another] = together.length > 0 ? together : distinct;
  if (!chosen) throw new Error('both names are the same entry; name two, or two suites as NAME@SUITE');
  if (!another) return chosen;
  const suites = new Set([...as, ...bs].map(({ board }) => `${board.suite.name} (${board.id.slice(0, 8)})`));
  throw new Error(`several suites have these entries: ${[...suites].join(', ')}; choose with NAME@SUITE or --suite`);
}

/** The mean difference over the seeds that both have played. */
function pairedBySeed(a: Side, b: Side, value: (row: Row) => number): Estimate & { seeds: number } {
  const meansBySeed = ({ study, entry }: Side): Map<number, number> => {
    const own = fieldsOf(study).flatMap((field) => field.filter((seat) => seat.entry === entry.id));
    const bySeed = [...Map.groupBy(own, ({ seed }) => seed)];
    return new Map(bySeed.map(([seed, seats]) => [seed, meanOf(seats.map(({ row }) => value(row)))]));
  };
  const second = meansBySeed(b);
  const gaps = [...meansBySeed(a)].flatMap(([seed, mine]) => {
    const theirs = second.get(seed);
    return theirs === undefined ? [] : mine - theirs;
  });
  return { ...meanEstimate(gaps, FEWEST_SEEDS), seeds: gaps.length };
}

/** Throws where the results give no comparison. */
export async function compare(archive: MatchArchive, names: [string, string], suite?: string): Promise<Comparison> {
  const [a, b] = choose(await sidesNamed(archive, names[0], suite), await sidesNamed(archive, names[1], suite));
  const { seeds, ...rank } = pairedBySeed(a, b, rankOf);
  const differsIn = differences(a.board.measured, b.board.measured);
  const sides = {
    a: { label: a.entry.label, suite: a.board.suite },
    b: { label: b.entry.label, suite: b.board.suite },
    differsIn,
    seeds,
    rank,
  };
  if (a.study.id === b.study.id) {
    const group = ratedGroups(fieldsOf(a.study), []).find((one) => one.has(a.entry.id) && one.has(b.entry.id));
    if (group) return { ...pairOf(group, a.entry.id, b.entry.id), ...sides };
    throw new Error(`${names.join(' and ')} have never met, even through others; play them in one experiment`);
  }
  const world = differsIn.find((name) => name === 'scenario' || name === 'engine');
  if (world) throw new Error(`their suites differ in ${world}, so their scores do not compare`);
  if (seeds === 0) throw new Error('their suites have no played seed in common; give both the same seeds');
  const { value, interval } = pairedBySeed(a, b, pointsOf);
  return { ...sides, margin: { value, interval } };
}
