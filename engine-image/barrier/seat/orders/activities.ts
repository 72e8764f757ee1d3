import { Activity, ClassFlag, NO_EXTRA, TerrainFlag } from '../../../freeciv/constants.ts';
import { openJobs, planJob, planPillage, type Task, whatJobUndoes, whyNotWorker } from '../../../freeciv/rules/jobs.ts';
import { canRest, wearsOut } from '../../../freeciv/rules/movement.ts';
import { hasBit } from '../../../freeciv/wire/fields.ts';
import type { FullUnit } from '../../../freeciv/world.ts';
import { type ActionContext, type ActionOutcome, Illegal, orNone } from '../action-context.ts';
import { engineWords, expectEffect } from '../messages.ts';
import { isBusy, sendRoute, type UnitOrders } from './unit-order.ts';

async function start(context: ActionContext, unit: FullUnit, task: Task | string): Promise<ActionOutcome> {
  if (typeof task === 'string') throw new Illegal(task);
  // The engine refuses a mine where anyone irrigates, the same unit included.
  if (unit.activityTarget !== NO_EXTRA && unit.activityTarget !== task.target) await sendRoute(context, unit, []);
  const answer = await context.send('UNIT_CHANGE_ACTIVITY', { unit: unit.id, ...task });
  const after = context.world.ownUnit(unit.id);
  // A unit that was fortified earlier in the turn is so again at once.
  const activity = after?.activity === Activity.fortified ? Activity.fortifying : after?.activity;
  expectEffect(context, answer, activity === task.activity && after?.activityTarget === task.target);
  return {};
}

export const ACTIVITY_ORDERS: UnitOrders<
  'fortify' | 'sentry' | 'wake' | 'pillage' | 'work' | 'auto_worker' | 'auto_explore'
> = {
  fortify: {
    why(world, unit) {
      const type = world.rules.typeOf(unit);
      if (!world.rules.classHas(type, ClassFlag.fortifies) || world.rules.has(type, 'CantFortify'))
        return `${type.name} cannot fortify; use sentry`;
      const terrain = world.terrainAt(unit.tile);
      return terrain && hasBit(terrain.flags, TerrainFlag.noFortify)
        ? `no unit can fortify on ${terrain.name}; use sentry`
        : undefined;
    },
    carryOut: async (context, unit) =>
      unit.activity === Activity.fortified
        ? {}
        : start(context, unit, { activity: Activity.fortifying, target: NO_EXTRA }),
  },

  sentry: {
    why(world, unit) {
      const type = world.rules.typeOf(unit);
      return !unit.transported && !canRest(world, type, unit.tile)
        ? `${type.name} can only rest in a city, on an Airbase or on a carrier`
        : undefined;
    },
    carryOut: (context, unit) => start(context, unit, { activity: Activity.sentry, target: NO_EXTRA }),
  },

  wake: {
    why: () => undefined,
    async carryOut(context, unit) {
      const answer = await sendRoute(context, unit, []);
      expectEffect(context, answer, !isBusy(context.world.ownUnit(unit.id) ?? unit));
      return {};
    },
  },

  pillage: {
    why(world, unit) {
      const task = planPillage(world, unit);
      return typeof task === 'string' ? task : undefined;
    },
    carryOut: (context, unit) => start(context, unit, planPillage(context.world, unit)),
  },

  work: {
    why: whyNotWorker,
    carryOut(context, unit, { job }) {
      const task = planJob(context.world, unit, job);
      if (typeof task === 'string')
        throw new Illegal(`${task}; the jobs open here are: ${orNone(openJobs(context.world, unit))}`);
      const undone = whatJobUndoes(context.world, unit.tile, task);
      return start(context, unit, task).then(() => ({ detail: undone }));
    },
  },

  auto_worker: {
    why: whyNotWorker,
    async carryOut(context, unit) {
      // The engine leaves a unit that has a route or an exploration alone.
      if (unit.hasOrders || unit.activity === Activity.explore) await sendRoute(context, unit, []);
      const answer = await context.send('UNIT_AUTOSETTLERS', { unit: unit.id });
      expectEffect(context, answer, context.world.ownUnit(unit.id)?.automated === true);
      return {};
    },
  },

  auto_explore: {
    why(world, unit) {
      const type = world.rules.typeOf(unit);
      return wearsOut(world, type) ? `${type.name} cannot explore by itself` : undefined;
    },
    async carryOut(context, unit) {
      const answer = await context.send('UNIT_CHANGE_ACTIVITY', {
        unit: unit.id,
        activity: Activity.explore,
        target: NO_EXTRA,
      });
      const after = context.world.ownUnit(unit.id);
      return {
        detail:
          after?.activity === Activity.explore
            ? engineWords(context, answer)
            : 'It has explored all that it can reach.',
      };
    },
  },
};
