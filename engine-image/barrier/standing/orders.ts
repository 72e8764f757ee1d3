// Every order passes through here, since any order to a unit ends that unit's plan.
import type { ActionOf, StandingOrderType, Step } from '../../../seat/actions.ts';
import { allTechs } from '../../freeciv/rules/empire.ts';
import { allItems, isUnit, successorOf, whyNotBuild } from '../../freeciv/rules/production.ts';
import type { World } from '../../freeciv/world.ts';
import {
  type ActionContext,
  type ActionOutcome,
  myCity,
  myUnit,
  named,
  outcomeOf,
  refuseIf,
} from '../seat/action-context.ts';
import { carryOut, type Order, UNIT_ORDERS } from '../seat/orders/index.ts';
import type { Plans } from './plans.ts';
import { advance, checkSteps, orderFor, setbackText } from './steps.ts';

/** The actions that go to the engine, now or later. */
export type SeatOrder = Order | ActionOf<StandingOrderType>;

/** Refuses at once a task that units of this type can never do. */
function checkTasks(world: World, id: number, steps: Step[]): void {
  const unit = myUnit(world, id);
  const type = world.rules.typeOf(unit);
  for (const { do: task } of steps) {
    const order = task && orderFor(id, task).type;
    if (order === 'work') refuseIf(UNIT_ORDERS.work.why(world, unit));
    if (order === 'found_city' || order === 'join_city')
      refuseIf(!world.rules.has(type, 'Cities') && `${type.name} cannot ${order}; Settlers can`);
  }
}

async function startPlan(context: ActionContext, plans: Plans, unit: number, planned: Step[]): Promise<ActionOutcome> {
  checkSteps(context.world, planned);
  checkTasks(context.world, unit, planned);
  const { version } = context.world;
  const { steps, outcome, setbacks } = await advance(context, unit, planned);
  const [first] = setbacks;
  if (first && steps.length === 0 && context.world.version === version) throw first.error;
  plans.setSteps(unit, steps);
  return { ...outcome, ...outcomeOf(outcome.detail, ...setbacks.map((setback) => `It ${setbackText(setback)}.`)) };
}

/** Gives a city what it can build of the default queue. False if that is nothing. */
export async function giveDefaultQueue(context: ActionContext, plans: Plans, id: number): Promise<boolean> {
  const { world } = context;
  const city = world.ownCity(id);
  const [item, ...queue] = plans.orders.defaultQueue
    .map((name) => named(allItems(world.rules), name, 'unit or building'))
    .map((wanted) => (isUnit(wanted) && successorOf(world, wanted)) || wanted)
    .filter((wanted) => city && !whyNotBuild(world, city, wanted))
    .map(({ name }) => name);
  if (!item) return false;
  await carryOut(context, { type: 'set_production', city: id, item, queue });
  return true;
}

function setNewUnits(world: World, plans: Plans, { city, item: given, steps }: ActionOf<'set_new_units'>): void {
  if (city !== undefined) myCity(world, city);
  const item = given && named(world.rules.units, given, 'unit').name;
  checkSteps(world, steps);
  const others = plans.orders.newUnits.filter((rule) => rule.city !== city || rule.item !== item);
  const rule = { ...(city !== undefined && { city }), ...(item && { item }), steps };
  plans.set('newUnits', steps.length > 0 ? [...others, rule] : others);
}

async function research(context: ActionContext, plans: Plans, order: ActionOf<'research'>): Promise<ActionOutcome> {
  const nameOf = (name: string): string => named(allTechs(context.world.rules), name, 'technology').name;
  const queue = order.queue?.map(nameOf) ?? plans.orders.research.slice(1);
  const outcome = await carryOut(context, order);
  plans.set('research', queue.length > 0 ? [nameOf(order.tech), ...queue] : []);
  return outcome;
}

async function apply(context: ActionContext, plans: Plans, order: SeatOrder): Promise<ActionOutcome> {
  const { world } = context;
  if (order.type === 'plan') return startPlan(context, plans, order.unit, order.steps);
  if (order.type === 'goto' && order.do)
    return startPlan(context, plans, order.unit, [{ do: order.do, x: order.x, y: order.y }]);
  if (order.type === 'research') return research(context, plans, order);
  if (order.type === 'set_new_units') {
    setNewUnits(world, plans, order);
    return {};
  }
  if (order.type === 'set_default_queue') {
    const items = order.queue.map((name) => named(allItems(world.rules), name, 'unit or building').name);
    plans.set('defaultQueue', items);
    return {};
  }
  const outcome = await carryOut(context, order);
  const isWalking = order.type === 'goto' && world.ownUnit(order.unit)?.hasOrders;
  if ('unit' in order) plans.setSteps(order.unit, isWalking ? [{ x: order.x, y: order.y }] : []);
  return outcome;
}

/** Carries out an order, and keeps the standing orders in step with it. Throws Illegal to refuse it. */
export async function giveOrder(context: ActionContext, plans: Plans, order: SeatOrder): Promise<ActionOutcome> {
  const outcome = await apply(context, plans, order);
  if (outcome.city !== undefined) await giveDefaultQueue(context, plans, outcome.city);
  return outcome;
}
