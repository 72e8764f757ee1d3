import { MatchArchive } from '../../experiments/archive.ts';
import { Leaderboards } from '../../experiments/ratings/boards.ts';
import { leaderboardCsv } from '../../experiments/ratings/csv.ts';
import type { Leaderboard } from '../../experiments/ratings/leaderboard.ts';
import { boardSummary, COLUMNS, placeText, STYLE_COLUMNS, suiteTitle } from '../../experiments/ratings/wording.ts';
import { table } from '../terminal.ts';

export function leaderboardText(board: Leaderboard): string {
  const columns = COLUMNS.map(({ title, text }) => {
    const cells = board.entries.map(text);
    const width = Math.max(title.length, ...cells.map((cell) => cell.length));
    return [title.toLowerCase(), ...cells].map((cell) => cell.padStart(width));
  });
  const line = (index: number): string[] => columns.map((cells) => cells[index] ?? '');
  const rows = board.entries.map((entry, index) => [placeText(board, entry), entry.label, ...line(index + 1)]);
  const heading = `Suite ${suiteTitle(board.suite)}: ${boardSummary(board)}`;
  const styles = board.entries.flatMap(({ label, style }) =>
    style ? [[label, ...STYLE_COLUMNS.map(({ text }) => text(style))]] : [],
  );
  return [
    heading,
    rows.length > 0 && table(['#', 'entry', ...line(0)], rows),
    styles.length > 0 && table(['per match', ...STYLE_COLUMNS.map(({ title }) => title.toLowerCase())], styles),
    ...board.notes,
  ]
    .filter(Boolean)
    .join('\n\n');
}

export async function ratings(
  suite: string | undefined,
  flags: { data: string; json?: boolean; csv?: boolean; reference?: string },
): Promise<void> {
  const boards = await new Leaderboards(new MatchArchive(flags.data)).list({ word: suite, reference: flags.reference });
  if (boards.length === 0) {
    throw new Error(
      `${flags.data} has no results ${suite ? `of ${suite}` : 'of an experiment'}; play one with "meerkat run FILE", or give --data`,
    );
  }
  if (flags.csv) process.stdout.write(leaderboardCsv(boards));
  else console.log(flags.json ? JSON.stringify(boards) : boards.map(leaderboardText).join('\n\n\n'));
}
