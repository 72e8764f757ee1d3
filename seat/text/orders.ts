import type { Step } from '../actions.ts';
import type { Observation, Outcome, SentAction } from '../observation.ts';
import { stepsText } from './standing-orders.ts';
import { firstOf, type Style } from './style.ts';
import { oneLine, quote, relocate, section, words } from './words.ts';

const OUTCOMES_SHOWN = 16;

/** `goto unit104 @12,7` or `set_production city120 "Phalanx"`. */
function actionText({ type, x, y, steps, ...fields }: SentAction, { locate }: Style): string {
  return words(
    type,
    ...Object.entries(fields).map(([name, value]) =>
      typeof value === 'number' ? `${name}${value}` : value !== undefined && oneLine(JSON.stringify(value)),
    ),
    typeof x === 'number' && typeof y === 'number' && `@${locate({ x, y })}`,
    Array.isArray(steps) && stepsText(steps as Step[], locate),
  );
}

function outcomesSection(title: string, outcomes: Outcome[], style: Style): string {
  const row = ({ action, ok, error, detail, city }: Outcome): string =>
    words(
      `${actionText(action, style)}:`,
      ok ? 'done' : `prevented, ${oneLine(relocate(error ?? '', style.locate))}`,
      detail && quote(relocate(detail, style.locate)),
      city !== undefined && `(city ${city})`,
    );
  const told = style.full
    ? outcomes
    : [...outcomes.filter(({ ok }) => !ok), ...outcomes.filter(({ ok, detail }) => ok && detail)];
  const untold = outcomes.length - told.length;
  return section(title, [
    ...firstOf(told, OUTCOMES_SHOWN, style, (shown) => shown.map(row)),
    untold > 0 && (told.length > 0 ? `The other ${untold}: done` : `All ${untold}: done`),
  ]);
}

/** The parts that only a sealed turn has. */
export function orderSections(
  { seatOrder, orders = [], outcomes = [], done, woke }: Observation,
  style: Style,
): string[] {
  if (!seatOrder) return [];
  return [
    done ? '' : `Sealed turn, in the order of seats ${seatOrder.join(' ')}`,
    outcomesSection(woke ? `Your orders of turn ${woke.since}` : "Last turn's orders", outcomes, style),
    section(
      'Your stored orders',
      orders.map(({ id, action }) => `${id}. ${actionText(action, style)}`),
    ),
  ];
}
