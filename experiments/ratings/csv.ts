import { stringify } from 'csv-stringify/sync';
import type { Leaderboard } from './leaderboard.ts';

/** One row for each entry. */
export function leaderboardCsv(boards: readonly Leaderboard[]): string {
  const rows = boards.flatMap(({ suite, entries }) =>
    entries.map(({ id, label, players, rating, interval, withoutDnf, results, ...figures }, index) => ({
      suite: suite.name,
      revision: suite.revision,
      suiteDigest: suite.digest,
      place: index + 1,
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
    })),
  );
  // A spreadsheet would run a name that starts like a formula. A negative number must stay a number.
  const number = (value: number): { value: string; escape_formulas: false } => ({
    value: String(Number(value.toFixed(4))),
    escape_formulas: false,
  });
  return stringify(rows, { header: true, escape_formulas: true, cast: { number } });
}
