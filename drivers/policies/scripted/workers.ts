import type { ActionInput, Job } from '../../../seat/actions.ts';
import { STEPS } from '../../../seat/directions.ts';
import type { OwnUnit } from '../../../seat/observation.ts';
import { FIELDS, LABOURERS } from '../classic.ts';
import type { Tile } from '../land.ts';
import { type Situation, send } from '../situation.ts';
import { best } from './best.ts';

const RANGE = 6;

interface Task {
  job: Job;
  /** What it adds each turn, in the measure of a site's worth. */
  gain: number;
  turns: number;
}

export const workedTiles = ({ land, seen }: Situation): Set<Tile> =>
  new Set(seen.cities.flatMap((city) => city.worked.map(([x, y]) => land.at({ x, y }))));

/** The most gain for the turns spent walking and working, above all on tiles that citizens work. */
export function nextJob(situation: Situation, unit: OwnUnit, worked: Set<Tile>, taken: Set<Tile>) {
  const { seen, towns } = situation;
  const choices = [...situation.reach(unit, RANGE)]
    .filter(([tile]) => tile.owner === seen.seat && !towns.has(tile) && !taken.has(tile))
    .filter(([tile]) => situation.enemiesNear(tile, 2) === 0)
    .flatMap(([tile, steps]) => tasksAt(situation, tile).map((task) => ({ ...task, tile, steps })))
    .filter(({ job, steps }) => steps > 0 || unit.jobs?.includes(job));
  return best(choices, ({ tile, gain, turns, steps }) => (worked.has(tile) ? 3 : 1) * (gain / (turns + steps)));
}

export function improveLand(situation: Situation): ActionInput[] {
  const { land } = situation;
  const workers = situation.unitsOf(LABOURERS);
  const worked = workedTiles(situation);
  const taken = land.tilesOf(workers.filter((unit) => unit.activity !== 'idle').map((unit) => unit.goal ?? unit));

  return workers.flatMap((unit): ActionInput[] => {
    if (unit.activity !== 'idle' || unit.moves === 0) return [];
    const chosen = nextJob(situation, unit, worked, taken);
    if (!chosen) return [];
    taken.add(chosen.tile);
    return chosen.steps > 0 ? send(unit, chosen.tile) : [{ type: 'work', unit: unit.id, job: chosen.job }];
  });
}

function tasksAt(situation: Situation, tile: Tile): Task[] {
  const has = (extra: string): boolean => tile.extras.includes(extra);
  const tasks: Task[] = [];
  if (tile.terrain === 'Hills' && !has('Mine')) tasks.push({ job: 'mine', gain: 5, turns: 10 });
  if (!FIELDS.includes(tile.terrain ?? '')) return tasks;
  if (!has('Road') && (!has('River') || situation.knows('Bridge Building'))) {
    tasks.push({ job: 'road', gain: 1.5, turns: 2 });
  }
  // Despotism takes back a tile's third food.
  const wasted = tile.terrain === 'Grassland' && !situation.knows('Code of Laws');
  if (!has('Irrigation') && !has('Mine') && !wasted && hasWater(situation, tile)) {
    tasks.push({ job: 'irrigate', gain: 4, turns: 5 });
  }
  return tasks;
}

function hasWater({ land }: Situation, { x, y }: Tile): boolean {
  return [{ x: 0, y: 0 }, STEPS.N, STEPS.E, STEPS.S, STEPS.W].some((step) => {
    const { terrain, isLand, extras } = land.at({ x: x + step.x, y: y + step.y });
    return (terrain !== undefined && !isLand) || extras.includes('River') || extras.includes('Irrigation');
  });
}
