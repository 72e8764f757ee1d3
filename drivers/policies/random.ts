import type { ActionInput } from '../../seat/actions.ts';
import { DIRECTIONS, STEPS } from '../../seat/directions.ts';
import type { OwnUnit } from '../../seat/observation.ts';
import { END_TURN, type Policy } from './policy.ts';
import { Situation } from './situation.ts';

const PLAIN_ORDERS = ['found_city', 'fortify', 'sentry'] as const;

/** The floor of the scale: any order that the observation offers. The same seat and turn make the same draws. */
export const random: Policy = (observation) => {
  const { seat, turn, units, cities, you } = observation;
  // Loaded here, so that drivers of the other policies start without it.
  const { hash } = process.getBuiltinModule('node:crypto');
  const draw = (subject: string, choices: ActionInput[]): ActionInput[] => {
    const index = hash('sha256', `${seat} ${turn} ${subject}`, 'buffer').readUInt32BE() % choices.length;
    return choices.slice(index, index + 1);
  };
  const situation = new Situation(observation);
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
      .flatMap((unit, index) => draw(`unit ${index}`, ordersFor(unit, situation))),
    END_TURN,
  ];
};

function ordersFor(actor: OwnUnit, situation: Situation): ActionInput[] {
  const { id: unit, x, y, can, jobs = [], attacks = [] } = actor;
  const open = new Map(can.includes('move') ? situation.reach(actor, 1) : []);
  const ways = DIRECTIONS.filter((dir) => open.has(situation.land.at({ x: x + STEPS[dir].x, y: y + STEPS[dir].y })));
  return [
    ...PLAIN_ORDERS.filter((type) => can.includes(type)).map((type) => ({ type, unit })),
    ...ways.map((dir): ActionInput => ({ type: 'move', unit, dir })),
    ...jobs.map((job): ActionInput => ({ type: 'work', unit, job })),
    ...attacks.map((target): ActionInput => ({ type: 'attack', unit, x: target.x, y: target.y })),
  ];
}
