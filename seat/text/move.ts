import type { MoveAnswer } from '../move.ts';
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
  const results = (answer.results ?? []).map(({ ok, error, detail, city, order }, index) =>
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
  return lines(...results, state(answer));
}
