import type { ActionInput } from '../../../seat/actions.ts';
import type { Policy, PolicyAction } from '../policy.ts';
import { deploy, strike } from '../scripted/army.ts';
import { build, placeCitizens } from '../scripted/cities.ts';
import { negotiate } from '../scripted/diplomacy.ts';
import { revolt, setRates } from '../scripted/empire.ts';
import { Situation } from '../situation.ts';
import { defaultQueue, offerPeace, queueResearch } from './empire.ts';
import { planExplorers, planWorkers } from './routes.ts';
import { planSettlers } from './settlers.ts';

/** The most turns that it passes before it looks again. A young empire loses more by a late order. */
const turnsToSleep = (turn: number): number => (turn < 40 ? 5 : 8);

/** A new unit with no plan of its own waits for the next look, without waking the seat. */
const NEW_UNITS: ActionInput[] = [
  { type: 'set_new_units', steps: [{ do: 'fortify' }] },
  ...['Settlers', 'Workers'].map((item): ActionInput => ({ type: 'set_new_units', item, steps: [{ do: 'sentry' }] })),
];

const unitsIn = (actions: ActionInput[]): Set<number> =>
  new Set(actions.flatMap((action) => ('unit' in action ? action.unit : [])));

function commandSoldiers(situation: Situation): ActionInput[] {
  const attacks = strike(situation);
  const attackers = unitsIn(attacks);
  const others = deploy(situation).filter((action) => !('unit' in action && attackers.has(action.unit)));
  return [
    ...attacks,
    ...others.map((action) => (action.type === 'goto' ? { ...action, do: 'fortify' as const } : action)),
  ];
}

function restIdleUnits({ seen }: Situation, ordered: Set<number>): ActionInput[] {
  const planned = new Set(seen.standingOrders?.units.map(({ unit }) => unit));
  return seen.units
    .filter(
      ({ id, activity, can }) => activity === 'idle' && can.includes('sentry') && !ordered.has(id) && !planned.has(id),
    )
    .map(({ id }) => ({ type: 'sentry', unit: id }));
}

/** It leaves entertainers where they are while there is food, since disorder would only wake it again. */
function tendCities(situation: Situation): PolicyAction[] {
  const { attention, cities } = situation.seen;
  const cures = attention.flatMap(({ kind, fix = [] }) => (kind === 'disorder' ? fix : []));
  const leftAlone = new Set([
    ...cures.map(({ city }) => city),
    ...cities.filter(({ citizens, yields }) => citizens.entertainer > 0 && yields.food >= 0).map(({ id }) => id),
  ]);
  return [
    ...placeCitizens(situation).filter((action) => !('city' in action && leftAlone.has(action.city))),
    ...(cures as ActionInput[]),
  ];
}

/** Actions that differ only in their unit or city become one. No unit or city has two whose order matters. */
function inLists(actions: ActionInput[]): PolicyAction[] {
  const alike = Map.groupBy(actions, (action) =>
    JSON.stringify({ ...action, unit: 'unit' in action, city: 'city' in action }),
  );
  return [...alike.values()].flatMap((group): PolicyAction[] => {
    const [first, second] = group;
    if (!first || !second || first.type === 'attack') return group;
    const field = 'unit' in first ? 'unit' : 'city';
    return [{ ...first, [field]: group.map((action) => Object(action)[field]) }];
  });
}

/** Plays the scripted strategy through standing orders, and sleeps in between. It offers peace, since war keeps it awake. */
export const planner: Policy = (observation) => {
  const situation = new Situation(observation);
  const newUnits = observation.standingOrders?.newUnits ?? [];
  const sleep = turnsToSleep(observation.turn);
  const production = build(situation);
  const orders = [
    ...negotiate(situation),
    ...offerPeace(situation),
    ...(newUnits.length === 0 ? NEW_UNITS : []),
    ...defaultQueue(situation),
    ...commandSoldiers(situation),
    ...planSettlers(situation, production, sleep + 1),
    ...planWorkers(situation),
    ...planExplorers(situation),
    ...production,
    ...queueResearch(situation),
    ...revolt(situation),
    ...setRates(situation),
  ];
  return [
    ...tendCities(situation),
    ...inLists([...orders, ...restIdleUnits(situation, unitsIn(orders))]),
    { type: 'end_turn', sleep },
  ];
};
