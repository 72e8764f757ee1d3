import { DIRECTIONS, type Point } from '../../../../seat/directions.ts';
import { inTurns, words } from '../../../../seat/text/words.ts';
import { blockerAt, canRest, cargoOf, transportFor, whyNotEnter, whyNotStep } from '../../../freeciv/rules/movement.ts';
import { findRoute, type Route } from '../../../freeciv/rules/path.ts';
import type { FullUnit, Unit, World } from '../../../freeciv/world.ts';
import { type ActionContext, type ActionOutcome, Illegal, refuseIf, tileAt } from '../action-context.ts';
import { engineWords, expectEffect } from '../messages.ts';
import { sendRoute, takeBack, type UnitOrders, whyNoMoves } from './unit-order.ts';

/** A longer order would not fit in a packet. */
const MAX_STEPS = 500;

export function routeOrRefuse(world: World, unit: FullUnit, to: Point): Route {
  const goal = tileAt(world, to);
  if (!blockerAt(world, goal)) refuseIf(whyNotEnter(world, unit, goal), 'blocked');
  const route = findRoute(world, unit, goal);
  if (route && route.steps.length <= MAX_STEPS) return route;
  throw new Illegal(
    `you know of no way to ${world.tiles.label(goal)}: terrain, borders, foreign units or their zones of control bar it`,
    'blocked',
  );
}

/** A route through the unexplored can run into the sea or a rival; the unit then sets out again by what it has seen. */
async function travel(context: ActionContext, unit: FullUnit, goal: Point): Promise<ActionOutcome> {
  const { world } = context;
  const { steps, turns } = routeOrRefuse(world, unit, goal);
  const answer = await sendRoute(context, unit, steps);
  const after = world.ownUnit(unit.id);
  expectEffect(context, answer, steps.length === 0 || after?.tile !== unit.tile || after.hasOrders);
  if (!after) return { detail: engineWords(context, answer) };
  const here = world.tiles.label(after.tile);
  if (after.hasOrders) return { detail: `Now at ${here}, arriving ${inTurns(Math.max(1, turns))}.` };
  if (after.tile === (steps.at(-1)?.tile ?? unit.tile))
    return { detail: words(`Arrived at ${here}.`, engineWords(context, answer)) };
  return travel(context, after, goal).catch((error) => {
    if (error instanceof Illegal) return { detail: `Stopped at ${here}: ${error.message}.` };
    throw error;
  });
}

/** Whether a result of `travel` says only that the walk goes to plan. */
export const isMereProgress = (detail: string): boolean => /^(Now at [^.]*\.|Arrived at \S+)$/.test(detail);

/** Who would leave a ship: the unit itself, or all that it carries. */
function passengers(world: World, unit: FullUnit): Unit[] {
  const aboard = unit.transported ? [unit] : cargoOf(world, unit);
  return aboard.filter((passenger) => canRest(world, world.rules.typeOf(passenger), unit.tile));
}

export const TRAVEL_ORDERS: UnitOrders<'move' | 'goto' | 'board' | 'unload'> = {
  move: {
    why: whyNoMoves,
    async carryOut(context, unit, { dir }) {
      const direction = DIRECTIONS.indexOf(dir);
      const tile = context.world.tiles.step(unit.tile, direction);
      if (tile === undefined) throw new Illegal('that is the edge of the world', 'blocked');
      refuseIf(whyNotStep(context.world, unit, tile), 'blocked');
      const answer = await sendRoute(context, unit, [{ tile, direction }]);
      expectEffect(context, answer, context.world.ownUnit(unit.id)?.tile !== unit.tile);
      return { detail: engineWords(context, answer) };
    },
  },

  goto: { why: () => undefined, carryOut: travel },

  board: {
    why(world, unit) {
      if (unit.transported) return 'the unit is aboard already';
      return transportFor(world, unit, unit.tile)
        ? undefined
        : 'no ship on this tile has room for it; from the shore, move onto the ship';
    },
    async carryOut(context, unit) {
      const transport = transportFor(context.world, unit, unit.tile)?.id ?? 0;
      await takeBack(context, unit);
      const answer = await context.send('UNIT_LOAD', { cargo: unit.id, transport, tile: unit.tile });
      expectEffect(context, answer, context.world.ownUnit(unit.id)?.transported === true);
      return {};
    },
  },

  unload: {
    why(world, unit) {
      if (!unit.transported && cargoOf(world, unit).length === 0)
        return 'the unit is not aboard a ship, and carries nothing';
      return passengers(world, unit).length > 0
        ? undefined
        : 'at sea a unit leaves its ship by moving onto the shore, or flying off';
    },
    async carryOut(context, unit) {
      for (const { id, transportedBy } of passengers(context.world, unit)) {
        const answer = await context.send('UNIT_UNLOAD', { cargo: id, transport: transportedBy });
        expectEffect(context, answer, !context.world.units.get(id)?.transported);
      }
      return {};
    },
  },
};
