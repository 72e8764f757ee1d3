import type { Step } from '../actions.ts';
import type { Observation } from '../observation.ts';
import { NO_STANDING_ORDERS } from '../standing-orders.ts';
import type { Style } from './style.ts';
import { type Locate, listed, oneLine, relocate, section, words } from './words.ts';

/** `found_city@12,7`, `@12,7` or `road`. */
const stepText = ({ do: task, x, y }: Step, locate: Locate): string =>
  x === undefined || y === undefined ? (task ?? '') : `${task ?? ''}@${locate({ x, y })}`;

export const stepsText = (steps: Step[], locate: Locate): string =>
  steps.map((step) => stepText(step, locate)).join(' ') || 'nothing';

export function standingOrdersSection({ standingOrders = NO_STANDING_ORDERS }: Observation, { locate }: Style): string {
  const { units, newUnits, defaultQueue, research } = standingOrders;
  // A unit's own line shows where it is walking to.
  const withTasks = units.filter(({ steps }) => steps.length > 1 || steps[0]?.do);
  return section('Standing orders', [
    ...withTasks.map(({ unit, steps }) => `${unit} ${stepsText(steps, locate)}`),
    ...newUnits.map(
      ({ city, item = 'units', steps }) =>
        `${words('New', item, city !== undefined && `of city ${city}`)}: ${stepsText(steps, locate)}`,
    ),
    listed('Default queue', [defaultQueue.join(' then ')].filter(Boolean)),
    listed('Research queue', [research.join(' then ')].filter(Boolean)),
  ]);
}

export function sleepSection({ woke, asleepUntil }: Observation, { locate }: Style): string {
  if (asleepUntil !== undefined) return `Asleep until turn ${asleepUntil}, unless something needs you`;
  const reasons = (woke?.reasons ?? []).map(({ text }) => `- ${oneLine(relocate(text, locate))}`);
  return section(`Woken from the sleep begun on turn ${woke?.since}`, reasons);
}
