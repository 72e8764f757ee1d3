import type { ActionResult, MoveAnswer } from '../move.ts';
import { styleOf, type TextOptions } from './style.ts';
import { lines, oneLine, quote, relocate, words } from './words.ts';

function state({ turn, turnOpen, done, alive }: MoveAnswer): string {
  if (done) return 'The match is over.';
  if (!alive) return 'You are eliminated.';
  return turnOpen ? `Turn ${turn} is open to you.` : 'Your turn has ended.';
}

/** One numbered line for each action, then the state of the turn. */
export function moveAnswerText(answer: MoveAnswer, options: TextOptions = {}): string {
  const { locate } = styleOf(options);
  const { results = [], turnOpen } = answer;
  // Once the turn has ended, an order's id is of no use.
  const plain = turnOpen ? [] : results.filter(({ ok, detail, city }) => ok && !detail && city === undefined);
  const folded = plain.length > 1 ? plain : [];
  const rows = results.map(({ ok, error, detail, city, order }, index) =>
    oneLine(
      words(
        `${index + 1}.`,
        ok ? 'ok' : `refused: ${relocate(error ?? '', locate)}`,
        order !== undefined && `(stored as order ${order})`,
        detail && quote(relocate(detail, locate)),
        city !== undefined && `(city ${city})`,
      ),
    ),
  );
  const told = rows.filter((_row, index) => !folded.includes(results[index] as ActionResult));
  const rest = folded.length > 0 && `${told.length > 0 ? 'The other' : 'All'} ${folded.length}: ok`;
  return lines(...told, rest, state(answer));
}
