import type { ActionInput } from '../../../seat/actions.ts';
import { type Situation, send } from '../situation.ts';
import { best } from './best.ts';

const RANGE = 12;
/** An Explorer takes three steps a turn, so a nearer goal wastes some. */
const STEPS_A_TURN = 3;

/** The Explorer uncovers the most map for its walk, near home first, since that is where cities will stand. */
export function explore(situation: Situation): ActionInput[] {
  const { land, seen } = situation;
  return situation.unitsOf(['Explorer']).flatMap((unit) => {
    if (unit.activity !== 'idle' || unit.moves === 0) return [];
    const home = seen.cities[0] ?? unit;
    const goal = best(situation.reach(unit, RANGE), ([tile, steps]) => {
      const unknown = land.neighbours(tile).filter(({ terrain }) => terrain === undefined).length;
      return (unknown * Math.min(steps, STEPS_A_TURN)) / (Math.max(steps, STEPS_A_TURN) + land.steps(home, tile));
    });
    if (goal) return send(unit, goal[0]);
    return unit.can.includes('sentry') ? [{ type: 'sentry', unit: unit.id }] : [];
  });
}
