import type { Session } from '../freeciv/session.ts';
import type { Unit } from '../freeciv/world.ts';

const AFFECTED_TYPES = ['Diplomat', 'Spy', 'Caravan', 'Freight'];

/** The engine's AI gives a unit a destination without giving it orders, which a seat cannot do. */
const hasAiDestination = (unit: Unit | undefined): boolean =>
  !!unit && 'goal' in unit && unit.goal >= 0 && !unit.hasOrders;

/**
 * The ids of units that would crash the engine's AI; the set grows as the game goes on. When a seat gives an order to a
 * diplomat, spy or trade unit that the AI had sent somewhere, Freeciv 3.0 drops the destination but keeps the AI's
 * task, even under a new owner. It then crashes when its AI next looks at the unit, unless the unit has orders.
 */
export function watchForUnitsThatCrashAi(session: Session): ReadonlySet<number> {
  const { world } = session.observer;
  const ids = new Set<number>();
  world.watchers.push(({ name, body }) => {
    if (name !== 'UNIT_INFO' || hasAiDestination(body) || !hasAiDestination(world.units.get(body.id))) return;
    if (AFFECTED_TYPES.includes(world.rules.typeOf(body).name) && !session.isAi(body.owner)) ids.add(body.id);
  });
  return ids;
}
