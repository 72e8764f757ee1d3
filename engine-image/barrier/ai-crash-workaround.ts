import type { Session } from '../freeciv/session.ts';
import type { Unit } from '../freeciv/world.ts';

const ENVOYS = ['Diplomat', 'Spy', 'Caravan', 'Freight'];

const isOnErrand = (unit: Unit | undefined): boolean => !!unit && 'goal' in unit && unit.goal >= 0 && !unit.hasOrders;

/**
 * The ids of envoys that the engine's AI sent somewhere, and to which a seat then gave an order; it grows as the game
 * goes on. Freeciv 3.0 drops the destination but keeps the errand, even under a new owner, and crashes when its AI
 * next looks at such a unit, unless the unit is under orders.
 */
export function interruptedEnvoys(session: Session): ReadonlySet<number> {
  const { world } = session.observer;
  const interrupted = new Set<number>();
  world.watchers.push(({ name, body }) => {
    if (name !== 'UNIT_INFO' || isOnErrand(body) || !isOnErrand(world.units.get(body.id))) return;
    if (ENVOYS.includes(world.rules.typeOf(body).name) && !session.isAi(body.owner)) interrupted.add(body.id);
  });
  return interrupted;
}
