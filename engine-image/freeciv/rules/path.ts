import { DIRECTIONS } from '../../../seat/directions.ts';
import { ClassFlag, Effect } from '../constants.ts';
import { entry } from '../ruleset.ts';
import type { FullUnit, World } from '../world.ts';
import { blockerAt, crossesZone, hostileZones, stepCost, whyNotEnter } from './movement.ts';
import { effectTotal } from './requirements.ts';

export interface Route {
  steps: { tile: number; direction: number }[];
  /** 0 when it arrives this turn. */
  turns: number;
}

/** Fragments of movement that the unit gets each turn. */
function moveRate(world: World, unit: FullUnit): number {
  const { rules } = world;
  const unitType = rules.typeOf(unit);
  const healthy = unitType.moveRate + (rules.veteransOf(unitType).veteranMoves[unit.veteran] ?? 0);
  const slowed = rules.classHas(unitType, ClassFlag.damageSlows)
    ? Math.floor((healthy * unit.hp) / unitType.hp)
    : healthy;
  const bonus = effectTotal(world, Effect.moveBonus, { unitType }) * rules.movement.fragments;
  return Math.max(1, slowed + bonus, Math.min(healthy, entry(rules.unitClasses, unitType.unitClass).minSpeed));
}

/**
 * The quickest way over what the seat knows; the engine has no path finding of its own. Where a rival
 * holds the goal, the way ends beside it.
 */
export function findRoute(world: World, unit: FullUnit, goal: number): Route | undefined {
  const { tiles } = world;
  const type = world.rules.typeOf(unit);
  const zones = hostileZones(world);
  const rate = moveRate(world, unit);
  const stopsShort = blockerAt(world, goal) !== undefined;
  const start = Math.max(0, rate - unit.movesLeft);

  // Time is counted in fragments since this turn began. They are small integers, so buckets replace a heap.
  const arrival = new Int32Array(tiles.count).fill(2 ** 30);
  const cameBy = new Int8Array(tiles.count);
  const closed = new Uint8Array(tiles.count);
  const buckets: number[][] = [];
  const reach = (tile: number, time: number): void => {
    arrival[tile] = time;
    buckets[time] ??= [];
    buckets[time].push(tile);
  };
  reach(unit.tile, start);

  const routeTo = (end: number, time: number): Route => {
    const steps: Route['steps'] = [];
    for (let tile = end; tile !== unit.tile;) {
      const direction = cameBy[tile] ?? 0;
      steps.push({ tile, direction });
      // The directions are listed so that opposites mirror each other.
      tile = tiles.step(tile, DIRECTIONS.length - 1 - direction) ?? unit.tile;
    }
    return { steps: steps.reverse(), turns: Math.max(0, Math.ceil(time / rate) - 1) };
  };

  for (let time = start; time < buckets.length; time++) {
    for (const from of buckets[time] ?? []) {
      if (arrival[from] !== time) continue;
      if (from === goal || (stopsShort && tiles.distance(from, goal) === 1)) return routeTo(from, time);
      for (let direction = 0; direction < DIRECTIONS.length; direction++) {
        const to = tiles.step(from, direction);
        if (to === undefined || closed[to] || (arrival[to] ?? 0) <= time) continue;
        // Any movement left buys one more step, whatever it costs.
        const next = time + Math.min(stepCost(world, type, from, to), rate - (time % rate));
        if (next >= (arrival[to] ?? 0) || crossesZone(world, type, zones, from, to)) continue;
        if (whyNotEnter(world, unit, to)) closed[to] = 1;
        else {
          cameBy[to] = direction;
          reach(to, next);
        }
      }
    }
  }
  return undefined;
}
