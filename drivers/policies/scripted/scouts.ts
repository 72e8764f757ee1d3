import type { ActionInput } from '../../../seat/actions.ts';
import type { Tile } from '../land.ts';
import { type Situation, send, type Walker } from '../situation.ts';
import { best } from './best.ts';

const RANGE = 12;
/** An Explorer takes three steps a turn, so a nearer goal wastes some. */
const STEPS_A_TURN = 3;

/** Where the Explorer uncovers the most map for its walk, near home first, since that is where cities will stand. */
export function nextLookout(situation: Situation, unit: Walker, uncovered = new Set<Tile>()): Tile | undefined {
  const { land, seen } = situation;
  const home = seen.cities[0] ?? unit;
  return best(situation.reach(unit, RANGE), ([tile, steps]) => {
    const unknown = land.neighbours(tile).filter((next) => next.terrain === undefined && !uncovered.has(next)).length;
    return (unknown * Math.min(steps, STEPS_A_TURN)) / (Math.max(steps, STEPS_A_TURN) + land.steps(home, tile));
  })?.[0];
}

export function explore(situation: Situation): ActionInput[] {
  return situation.unitsOf(['Explorer']).flatMap((unit) => {
    if (unit.activity !== 'idle' || unit.moves === 0) return [];
    const goal = nextLookout(situation, unit);
    if (goal) return send(unit, goal);
    return unit.can.includes('sentry') ? [{ type: 'sentry', unit: unit.id }] : [];
  });
}
