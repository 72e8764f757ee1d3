import { type Options, stringify } from 'csv-stringify/sync';
import type { Leaderboard, LeaderboardEntry } from './leaderboard.ts';

function rowOf({ suite }: Leaderboard, entry: LeaderboardEntry): object {
  const { id, label, displayName, outside, players, group, place, placeInterval, ...rest } = entry;
  const { rating, interval, margin, withoutDnf, style, results, ...figures } = rest;
  return {
    suite: suite.name,
    revision: suite.revision,
    suiteDigest: suite.digest,
    place,
    entry: label,
    defuserFingerprint: players.defuser?.fingerprint,
    expertFingerprint: players.expert?.fingerprint,
    rating,
    low: interval?.[0],
    high: interval?.[1],
    ratingWithoutDnf: withoutDnf?.rating,
    lowWithoutDnf: withoutDnf?.interval?.[0],
    highWithoutDnf: withoutDnf?.interval?.[1],
    ...figures,
    outside,
    group,
    bestPlace: placeInterval?.[0],
    worstPlace: placeInterval?.[1],
    margin: margin.value,
    marginLow: margin.interval?.[0],
    marginHigh: margin.interval?.[1],
    citiesFounded: style?.citiesFounded,
    technologies: style?.technologies,
    attacks: style?.attacks,
    treatiesBroken: style?.treatiesBroken,
    commonestRefusal: style?.refusals[0]?.code,
  };
}

/** A spreadsheet would run a text that starts like a formula. A negative number must stay a number. */
export function csvOptions(round: (value: number) => number = (value) => value): Options {
  const number = (value: number) => ({ value: String(round(value)), escape_formulas: false });
  return { escape_formulas: true, cast: { number, boolean: String } };
}

/** One row for each entry. */
export function leaderboardCsv(boards: readonly Leaderboard[]): string {
  const rows = boards.flatMap((board) => board.entries.map((entry) => rowOf(board, entry)));
  return stringify(rows, { header: true, ...csvOptions((value) => Number(value.toFixed(4))) });
}
