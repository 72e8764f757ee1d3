import stringWidth from 'string-width';

type Cell = string | number;

/** Text from a user or a model cannot move the cursor or forge a row. */
export const printable = (text: string): string => text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, ' ');

/** Columns for a terminal. One that holds a number is aligned right. */
export function table(heading: readonly string[], rows: readonly Cell[][]): string {
  const lines = [heading, ...rows].map((row) => row.map((cell) => printable(String(cell))));
  const columns = heading.map((_, column) => ({
    width: Math.max(...lines.map((line) => stringWidth(line[column] ?? ''))),
    isNumeric: rows.some((row) => typeof row[column] === 'number'),
  }));
  const layOut = (line: string[]): string[] =>
    columns.map(({ width, isNumeric }, column) => {
      const cell = line[column] ?? '';
      const padding = ' '.repeat(width - stringWidth(cell));
      return isNumeric ? padding + cell : cell + padding;
    });
  return lines.map((line) => layOut(line).join('  ').trimEnd()).join('\n');
}

/** Rewrites one line on a terminal, and prints nothing elsewhere. No text clears it. */
export function showProgress(text = ''): void {
  const { isTTY, columns } = process.stderr;
  // The cursor goes back to the margin, so that a log line overwrites the text.
  if (isTTY) process.stderr.write(`\x1b[K${printable(text).slice(0, (columns || 80) - 1)}\r`);
}

/** A command that can be pasted into a shell. */
export const commandLine = (...words: string[]): string =>
  words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`)).join(' ');
