import type { Action, ActionOf, ActionType, StandingOrderType } from '../../../../seat/actions.ts';
import {
  type ActionContext,
  type ActionOutcome,
  myUnit,
  type Orders,
  outcomeOf,
  refuseIf,
  type SeatWorld,
} from '../action-context.ts';
import { ACTIVITY_ORDERS } from './activities.ts';
import { ATTACK_ORDER } from './attack.ts';
import { CITY_ORDERS } from './cities.ts';
import { DIPLOMACY_ORDERS } from './diplomacy.ts';
import { EMPIRE_ORDERS } from './empire.ts';
import { SETTLING_ORDERS } from './settling.ts';
import { watchSideEffects } from './side-effects.ts';
import { SPECIAL_ORDER } from './special.ts';
import { TRAVEL_ORDERS } from './travel.ts';
import { codeFor, type UnitOrders } from './unit-order.ts';

export type UnitOrderType = Exclude<Extract<Action, { unit: number }>['type'], StandingOrderType>;
type OtherOrderType = Exclude<
  ActionType,
  UnitOrderType | StandingOrderType | 'say' | 'note' | 'cancel' | 'end_turn' | 'forfeit' | 'magic' | 'lottery'
>;

/** The actions that go to the engine. */
export type Order = ActionOf<UnitOrderType | OtherOrderType>;

export const UNIT_ORDERS: UnitOrders<UnitOrderType> = {
  ...SETTLING_ORDERS,
  ...TRAVEL_ORDERS,
  attack: ATTACK_ORDER,
  ...ACTIVITY_ORDERS,
  unit_action: SPECIAL_ORDER,
};

const OTHER_ORDERS: Orders<OtherOrderType> = { ...CITY_ORDERS, ...EMPIRE_ORDERS, ...DIPLOMACY_ORDERS };

function orderUnit<Type extends UnitOrderType>(
  context: ActionContext,
  type: Type,
  action: ActionOf<Type>,
  id: number,
): Promise<ActionOutcome> {
  const unit = myUnit(context.world, id);
  const why = UNIT_ORDERS[type].why(context.world, unit);
  refuseIf(why, codeFor(why));
  return UNIT_ORDERS[type].carryOut(context, unit, action);
}

const orderOther = <Type extends OtherOrderType>(
  context: ActionContext,
  type: Type,
  action: ActionOf<Type>,
): Promise<ActionOutcome> => OTHER_ORDERS[type](context, action);

/** Throws Illegal where the rules, or the engine, refuse it. */
export async function carryOut(context: ActionContext, order: Order): Promise<ActionOutcome> {
  const sideEffects = watchSideEffects(context.world, order);
  const outcome = await ('unit' in order
    ? orderUnit(context, order.type, order, order.unit)
    : orderOther(context, order.type, order));
  return { ...outcome, ...outcomeOf(outcome.detail, sideEffects()) };
}

const WOULD_BE_SENT = new Error('the order passed its checks');

/** Throws Illegal where the seat's own knowledge refuses the order: it runs the order up to its first request. */
export async function check(seatWorld: SeatWorld, give: (context: ActionContext) => Promise<unknown>): Promise<void> {
  try {
    await give({ ...seatWorld, send: () => Promise.reject(WOULD_BE_SENT), nameCity() {} });
  } catch (error) {
    if (error !== WOULD_BE_SENT) throw error;
  }
}
