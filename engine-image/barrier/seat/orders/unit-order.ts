import type { ActionOf, ActionType } from '../../../../seat/actions.ts';
import type { RefusalCode } from '../../../../seat/refusal-codes.ts';
import { Activity, NO_EXTRA } from '../../../freeciv/constants.ts';
import type { Route } from '../../../freeciv/rules/path.ts';
import type { Why } from '../../../freeciv/rules/requirements.ts';
import type { Incoming } from '../../../freeciv/wire/incoming.ts';
import type { FullUnit, World } from '../../../freeciv/world.ts';
import type { ActionContext, ActionOutcome } from '../action-context.ts';

/** One type of order to a unit. `why` gives the reason that the unit cannot take it, which also keeps it out of `can`. */
export interface UnitOrder<Type extends ActionType> {
  why(world: World, unit: FullUnit): Why;
  carryOut(context: ActionContext, unit: FullUnit, action: ActionOf<Type>): Promise<ActionOutcome>;
}

export type UnitOrders<Types extends ActionType> = { [Type in Types]: UnitOrder<Type> };

const NO_MOVES = 'the unit has no moves left this turn';

export const whyNoMoves = (_world: World, unit: FullUnit): Why => (unit.movesLeft > 0 ? undefined : NO_MOVES);

/** The code for a reason that a unit cannot act. */
export const codeFor = (why: Why): RefusalCode => (why === NO_MOVES ? 'no_moves' : 'against_rules');

export const isBusy = (unit: FullUnit): boolean => unit.automated || unit.hasOrders || unit.activity !== Activity.idle;

const Order = { move: 0, wait: 2 } as const;

function sendOrders(context: ActionContext, unit: FullUnit, order: number, steps: Route['steps']): Promise<Incoming[]> {
  const each = (value: number): number[] => steps.map(() => value);
  return context.send('UNIT_ORDERS', {
    unit: unit.id,
    from: unit.tile,
    length: steps.length,
    repeat: order === Order.wait,
    vigilant: false,
    orders: each(order),
    directions: steps.map(({ direction }) => direction),
    activities: each(0),
    subTargets: each(NO_EXTRA),
    actions: each(0),
    to: steps.at(-1)?.tile ?? unit.tile,
  });
}

/** Replaces whatever the unit was doing, automation included. No steps leave it idle. */
export const sendRoute = (context: ActionContext, unit: FullUnit, steps: Route['steps']): Promise<Incoming[]> =>
  sendOrders(context, unit, Order.move, steps);

/** Orders the unit to wait for ever, which keeps the engine's AI off it. */
export const park = (context: ActionContext, unit: FullUnit): Promise<Incoming[]> =>
  sendOrders(context, unit, Order.wait, [{ direction: 0, tile: unit.tile }]);

export const isParked = (unit: FullUnit): boolean => unit.hasOrders && unit.goal < 0;

export async function takeBack(context: ActionContext, unit: FullUnit): Promise<void> {
  if (unit.automated || unit.hasOrders) await sendRoute(context, unit, []);
}

/** Ends all automation, and keeps work under way. The engine's AI automates workers without telling their seat. */
export async function takeAllBack(context: ActionContext): Promise<void> {
  const { rules } = context.world;
  for (const unit of context.world.unitsOf()) {
    if (unit.activity === Activity.explore || isParked(unit)) await sendRoute(context, unit, []);
    else if (unit.automated || rules.has(rules.typeOf(unit), 'Settlers')) {
      await context.send('UNIT_CHANGE_ACTIVITY', {
        unit: unit.id,
        activity: unit.activity,
        target: unit.activityTarget,
      });
    }
  }
}

export async function sendAct(
  context: ActionContext,
  unit: FullUnit,
  action: number,
  target: number,
  more: { subTarget?: number; name?: string } = {},
): Promise<Incoming[]> {
  await takeBack(context, unit);
  return context.send('UNIT_DO_ACTION', {
    unit: unit.id,
    target,
    subTarget: more.subTarget ?? 0,
    name: more.name ?? '',
    action,
  });
}
