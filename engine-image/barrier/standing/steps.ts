import { JOBS, type Job, type Step } from '../../../seat/actions.ts';
import { Activity } from '../../freeciv/constants.ts';
import { blockerAt, canStand } from '../../freeciv/rules/movement.ts';
import type { FullUnit, World } from '../../freeciv/world.ts';
import { type ActionContext, type ActionOutcome, Illegal, myUnit, refuseIf, tileAt } from '../seat/action-context.ts';
import { carryOut, type Order } from '../seat/orders/index.ts';
import { isBusy } from '../seat/orders/unit-order.ts';

type Task = NonNullable<Step['do']>;

const NEEDS_MOVES: readonly Task[] = ['found_city', 'join_city'];
const FINAL: readonly Task[] = [...NEEDS_MOVES, 'fortify', 'sentry'];
const RESTING: readonly number[] = [Activity.idle, Activity.sentry, Activity.fortified, Activity.fortifying];

const isJob = (task: Task | undefined): task is Job => JOBS.some((job) => job === task);

export const orderFor = (unit: number, task: Task): Order =>
  isJob(task) ? { type: 'work', unit, job: task } : { type: task, unit };

/** Walking or working, so that its next step has to wait. */
export const isUnderWay = (unit: FullUnit): boolean => unit.hasOrders || !RESTING.includes(unit.activity);

export function checkSteps(world: World, steps: Step[]): void {
  steps.forEach(({ do: task, x, y }, index) => {
    refuseIf((x === undefined) !== (y === undefined) && 'give a step both x and y, or neither', 'malformed');
    refuseIf(x === undefined && !task && 'a step needs do, or x and y, or both', 'malformed');
    refuseIf(task && FINAL.includes(task) && index < steps.length - 1 && `no step can follow ${task}`, 'malformed');
    if (x !== undefined && y !== undefined) tileAt(world, { x, y });
  });
}

const goalOf = (world: World, start: number, { x, y }: Step): number =>
  x === undefined || y === undefined ? start : tileAt(world, { x, y });

/** What came of a step. One that is not `done` goes on next turn. */
interface Progress extends ActionOutcome {
  done: boolean;
}

/** Takes a step as far as the unit can now. Throws Illegal where it cannot be taken. */
async function take(context: ActionContext, id: number, { do: task, x, y }: Step): Promise<Progress> {
  const { world } = context;
  const start = myUnit(world, id).tile;
  const goal = goalOf(world, start, { x, y });
  const isAsNearAsItGets = (tile: number): boolean =>
    tile === goal || (world.tiles.distance(tile, goal) === 1 && blockerAt(world, goal) !== undefined);
  const walk = start === goal ? {} : await carryOut(context, { type: 'goto', unit: id, ...world.tiles.point(goal) });
  const unit = world.ownUnit(id);
  if (!unit) return { ...walk, done: true };
  if (start !== goal && unit.hasOrders) return { ...walk, done: false };
  // Stopped on the way. A second try either finds a way or says why there is none.
  if (!isAsNearAsItGets(unit.tile) && unit.tile !== start) return take(context, id, { do: task, x, y });
  if (unit.tile !== goal && (task || !isAsNearAsItGets(unit.tile)))
    throw new Illegal(`the way to ${world.tiles.label(goal)} is barred`, 'blocked');
  if (task && !(NEEDS_MOVES.includes(task) && unit.movesLeft === 0))
    return { ...walk, ...(await carryOut(context, orderFor(id, task))), done: true };
  if (isBusy(unit)) await carryOut(context, { type: 'wake', unit: id });
  return { ...walk, done: !task };
}

export interface Advance {
  /** The steps that are left. */
  steps: Step[];
  /** That of the last step taken. */
  outcome: ActionOutcome;
  /** Each step that was refused. */
  setbacks: { error: Illegal; isLast: boolean; at: string }[];
}

/** Takes steps until one needs time. A job or a bare tile that proves impossible is skipped; any other refusal ends the plan. */
export async function advance(context: ActionContext, id: number, planned: Step[]): Promise<Advance> {
  const result: Advance = { steps: planned, outcome: {}, setbacks: [] };
  for (const [index, step] of planned.entries()) {
    const rest = planned.slice(index + 1);
    try {
      const { done, ...outcome } = await take(context, id, step);
      const unit = context.world.ownUnit(id);
      result.outcome = outcome;
      if (done) result.steps = unit ? rest : [];
      if (!done || !unit || isUnderWay(unit)) break;
    } catch (error) {
      if (!(error instanceof Illegal)) throw error;
      const { world } = context;
      const unit = myUnit(world, id);
      const goal = goalOf(world, unit.tile, step);
      // A point on an explorer's way may turn out to be sea.
      const isOffLimits = !step.do && world.tiles.isKnown(goal) && !canStand(world, world.rules.typeOf(unit), goal);
      result.steps = isJob(step.do) || isOffLimits ? rest : [];
      result.setbacks.push({ error, isLast: result.steps.length === 0, at: world.tiles.label(goal) });
      if (result.steps.length === 0) break;
    }
  }
  return result;
}

export const setbackText = ({ error, isLast, at }: Advance['setbacks'][number]): string =>
  `${isLast ? 'stopped' : `skipped the step at ${at}`}: ${error.message}`;
