import { hash } from 'node:crypto';
import type { ActionInput } from '../../core/seat/actions.ts';
import { DIRECTIONS, STEPS, wrapX } from '../../core/seat/directions.ts';
import type { Observation, OwnUnit } from '../../core/seat/observation.ts';
import { END_TURN, type Policy } from './policy.ts';

const PLAIN_ORDERS = ['found_city', 'fortify', 'sentry'] as const;
const WATER = /ocean|lake/i;

/** The floor of the scale: any order that the observation offers. The same seat and turn make the same draws. */
export const random: Policy = (observation) => {
  const { seat, turn, units, cities, you } = observation;
  const draw = (subject: string, choices: ActionInput[]): ActionInput[] => {
    const index = hash('sha256', `${seat} ${turn} ${subject}`, 'buffer').readUInt32BE() % choices.length;
    return choices.slice(index, index + 1);
  };
  const topics = you.research.tech ? [] : you.research.options;
  return [
    ...draw(
      'research',
      topics.map(({ tech }) => ({ type: 'research', tech })),
    ),
    // Only as an item is begun: a city that changed its mind every turn would finish nothing.
    ...cities
      .filter((city) => city.shields <= city.yields.shields)
      .flatMap(({ id, canBuild }, index) =>
        draw(
          `city ${index}`,
          canBuild.map(({ item }) => ({ type: 'set_production', city: id, item })),
        ),
      ),
    ...units
      .filter((unit) => unit.moves > 0 && !unit.jobs?.some((job) => job === unit.activity))
      .flatMap((unit, index) => draw(`unit ${index}`, ordersFor(unit, observation))),
    END_TURN,
  ];
};

function ordersFor({ id: unit, x, y, can, jobs = [], attacks = [] }: OwnUnit, observation: Observation): ActionInput[] {
  const { map, foreignUnits, foreignCities } = observation;
  const ways = DIRECTIONS.filter((dir) => {
    const to = { x: wrapX(x + STEPS[dir].x, map.width), y: y + STEPS[dir].y };
    const terrain = map.legend[map.terrain[to.y]?.[to.x] ?? '?'];
    const taken = [...foreignUnits, ...foreignCities].some((other) => other.x === to.x && other.y === to.y);
    return can.includes('move') && terrain !== undefined && !WATER.test(terrain) && !taken;
  });
  return [
    ...PLAIN_ORDERS.filter((type) => can.includes(type)).map((type) => ({ type, unit })),
    ...ways.map((dir): ActionInput => ({ type: 'move', unit, dir })),
    ...jobs.map((job): ActionInput => ({ type: 'work', unit, job })),
    ...attacks.map((target): ActionInput => ({ type: 'attack', unit, x: target.x, y: target.y })),
  ];
}
