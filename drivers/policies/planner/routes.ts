import type { ActionInput, Step } from '../../../seat/actions.ts';
import type { OwnUnit } from '../../../seat/observation.ts';
import { LABOURERS } from '../classic.ts';
import type { Tile } from '../land.ts';
import { nextLookout } from '../scripted/scouts.ts';
import { nextJob, workedTiles } from '../scripted/workers.ts';
import type { Situation } from '../situation.ts';

const JOBS_PLANNED = 4;
const WAYPOINTS = 4;
/** By then the land within reach of its Settlers is known. */
const EXPLORING_TURNS = 50;

const isFree = ({ activity }: OwnUnit): boolean => activity === 'idle' || activity === 'sentry';

const planOf = ({ id }: OwnUnit, steps: Step[]): ActionInput[] =>
  steps.length > 0 ? [{ type: 'plan', unit: id, steps: [...steps, { do: 'sentry' }] }] : [];

/** Each free worker gets the jobs that the scripted policy would give it one after another. */
export function planWorkers(situation: Situation): ActionInput[] {
  const { land, seen } = situation;
  const workers = situation.unitsOf(LABOURERS);
  const worked = workedTiles(situation);
  const planned = (seen.standingOrders?.units ?? []).flatMap(({ steps }) => steps);
  const taken = land.tilesOf([
    ...workers.filter((unit) => !isFree(unit)),
    ...planned.flatMap(({ x, y }) => (x === undefined || y === undefined ? [] : { x, y })),
  ]);
  return workers.filter(isFree).flatMap((unit) => {
    const steps: Step[] = [];
    for (let from = unit; steps.length < JOBS_PLANNED;) {
      const next = nextJob(situation, from, worked, taken);
      if (!next) break;
      const { x, y } = next.tile;
      taken.add(next.tile);
      steps.push({ x, y, do: next.job });
      from = { ...unit, x, y };
    }
    return planOf(unit, steps);
  });
}

export function planExplorers(situation: Situation): ActionInput[] {
  const { land, seen } = situation;
  const explorers = situation.unitsOf(['Explorer']).filter(isFree);
  // Left on sentry abroad, it would wake the seat for every passer-by.
  if (seen.turn > EXPLORING_TURNS) return explorers.map(({ id }) => ({ type: 'disband', unit: id }));
  return explorers.flatMap((unit) => {
    const uncovered = new Set<Tile>();
    const steps: Step[] = [];
    for (let from = unit; steps.length < WAYPOINTS;) {
      const next = nextLookout(situation, from, uncovered);
      if (!next) break;
      for (const tile of land.neighbours(next)) uncovered.add(tile);
      steps.push({ x: next.x, y: next.y });
      from = { ...unit, x: next.x, y: next.y };
    }
    return planOf(unit, steps);
  });
}
