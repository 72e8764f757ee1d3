import { Activity, ClassFlag, NO_EXTRA, TerrainFlag } from '../../../freeciv/constants.ts';
import { openJobs, planJob, planPillage, type Task, whyNotWorker } from '../../../freeciv/rules/jobs.ts';
import { canRest, wearsOut } from '../../../freeciv/rules/movement.ts';
import { hasBit } from '../../../freeciv/wire/fields.ts';
import type { FullUnit } from '../../../freeciv/world.ts';
import { type Desk, Illegal, type Outcome, orNone } from '../desk.ts';
import { engineWords, expectEffect } from '../messages.ts';
import { isBusy, sendRoute, type UnitOrders } from './unit-order.ts';

async function start(desk: Desk, unit: FullUnit, task: Task | string): Promise<Outcome> {
  if (typeof task === 'string') throw new Illegal(task);
  // The engine refuses a mine where anyone irrigates, the same unit included.
  if (unit.activityTarget !== NO_EXTRA && unit.activityTarget !== task.target) await sendRoute(desk, unit, []);
  const answer = await desk.send('UNIT_CHANGE_ACTIVITY', { unit: unit.id, ...task });
  const after = desk.world.ownUnit(unit.id);
  // A unit that was fortified earlier in the turn is so again at once.
  const activity = after?.activity === Activity.fortified ? Activity.fortifying : after?.activity;
  expectEffect(desk, answer, activity === task.activity && after?.activityTarget === task.target);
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
    carryOut: async (desk, unit) =>
      unit.activity === Activity.fortified
        ? {}
        : start(desk, unit, { activity: Activity.fortifying, target: NO_EXTRA }),
  },

  sentry: {
    why(world, unit) {
      const type = world.rules.typeOf(unit);
      return !unit.transported && !canRest(world, type, unit.tile)
        ? `${type.name} can only rest in a city, on an Airbase or on a carrier`
        : undefined;
    },
    carryOut: (desk, unit) => start(desk, unit, { activity: Activity.sentry, target: NO_EXTRA }),
  },

  wake: {
    why: () => undefined,
    async carryOut(desk, unit) {
      const answer = await sendRoute(desk, unit, []);
      expectEffect(desk, answer, !isBusy(desk.world.ownUnit(unit.id) ?? unit));
      return {};
    },
  },

  pillage: {
    why(world, unit) {
      const task = planPillage(world, unit);
      return typeof task === 'string' ? task : undefined;
    },
    carryOut: (desk, unit) => start(desk, unit, planPillage(desk.world, unit)),
  },

  work: {
    why: whyNotWorker,
    carryOut(desk, unit, { job }) {
      const task = planJob(desk.world, unit, job);
      if (typeof task === 'string')
        throw new Illegal(`${task}; the jobs open here are: ${orNone(openJobs(desk.world, unit))}`);
      return start(desk, unit, task);
    },
  },

  auto_worker: {
    why: whyNotWorker,
    async carryOut(desk, unit) {
      // The engine leaves a unit that has a route or an exploration alone.
      if (unit.hasOrders || unit.activity === Activity.explore) await sendRoute(desk, unit, []);
      const answer = await desk.send('UNIT_AUTOSETTLERS', { unit: unit.id });
      expectEffect(desk, answer, desk.world.ownUnit(unit.id)?.automated === true);
      return {};
    },
  },

  auto_explore: {
    why(world, unit) {
      const type = world.rules.typeOf(unit);
      return wearsOut(world, type) ? `${type.name} cannot explore by itself` : undefined;
    },
    async carryOut(desk, unit) {
      const answer = await desk.send('UNIT_CHANGE_ACTIVITY', {
        unit: unit.id,
        activity: Activity.explore,
        target: NO_EXTRA,
      });
      const after = desk.world.ownUnit(unit.id);
      return {
        detail:
          after?.activity === Activity.explore ? engineWords(desk, answer) : 'It has explored all that it can reach.',
      };
    },
  },
};
