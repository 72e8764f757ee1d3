import type { Observation, Rival } from '../../../../seat/observation.ts';
import { playerName, SEATS } from '../../../../seat/seats.ts';
import { Effect, FUTURE_TECH, Output } from '../../../freeciv/constants.ts';
import { incomeOf } from '../../../freeciv/rules/economy.ts';
import {
  allTechs,
  canNegotiate,
  hasEmbassy,
  techCost,
  unlockedBy,
  whyNotGovernment,
} from '../../../freeciv/rules/empire.ts';
import { effectTotal } from '../../../freeciv/rules/requirements.ts';
import { entry } from '../../../freeciv/ruleset.ts';
import { hasBit } from '../../../freeciv/wire/fields.ts';
import type { World } from '../../../freeciv/world.ts';
import { fromEngineClause } from '../orders/clauses.ts';
import { turnsUntil } from './cities.ts';
import { forecastGovernment } from './forecast.ts';

const knownTechs = (world: World, seat: number): string[] =>
  allTechs(world.rules)
    .filter(({ id }) => world.knows(id, seat))
    .map(({ name }) => name);

function describeResearch(world: World): Observation['you']['research'] {
  const { rules } = world;
  const { researching = -1, goal = -1, bulbs = 0, cost = 0 } = world.research.get(world.me) ?? {};
  const tech = researching === FUTURE_TECH ? 'Future Tech' : (rules.techs[researching]?.name ?? null);
  const science = world.citiesOf().reduce((sum, { surplus }) => sum + (surplus[Output.science] ?? 0), 0);
  return {
    tech,
    goal: rules.techs[goal]?.name ?? null,
    bulbs,
    cost,
    perTurn: science,
    turns: tech === null ? null : turnsUntil(cost - bulbs, science),
    known: knownTechs(world, world.me),
    options: allTechs(rules)
      .filter(({ id }) => world.canResearch(id))
      .map((option) => ({ tech: option.name, cost: techCost(option), unlocks: unlockedBy(rules, option) })),
  };
}

export function describeEmpire(world: World): Observation['you'] {
  const { score, gold, government, targetGovernment, revolutionEnds, tax, luxury, science } = world.player();
  const open = world.rules.governments.filter((other) => !whyNotGovernment(world, other));
  const next = government === world.game.anarchy ? world.rules.governments[targetGovernment] : undefined;
  // Nobody goes back to Despotism.
  const worthWeighing = [...(next ? [next] : []), ...open.filter(({ name }) => name !== 'Despotism')];
  return {
    score,
    gold,
    income: world.citiesOf().reduce((sum, city) => sum + incomeOf(world, city), 0),
    government: entry(world.rules.governments, government).name,
    governments: open.map(({ name }) => name),
    forecasts: worthWeighing.map((other) => forecastGovernment(world, other)),
    nextGovernment: next?.name,
    anarchyUntil: government === world.game.anarchy ? revolutionEnds : undefined,
    rates: { tax, luxury, science, max: effectTotal(world, Effect.maxRates) },
    research: describeResearch(world),
  };
}

function describeRival(world: World, seat: number): Rival {
  const { alive, government, givesVision } = world.player(seat);
  const relation = world.relation(seat);
  const meeting = world.meetings.offer(seat);
  const embassy = hasEmbassy(world, seat);
  // Out of touch, the engine sends Anarchy in place of the real government.
  const inTouch = canNegotiate(world, seat);
  return {
    seat,
    player: playerName(seat),
    alive,
    relation,
    turnsLeft: relation === 'ceasefire' || relation === 'armistice' ? world.pact(seat)?.turnsLeft : undefined,
    canNegotiate: inTouch,
    embassy,
    sharesVision: hasBit(givesVision, world.me),
    government: inTouch ? world.rules.governments[government]?.name : undefined,
    techs: embassy && world.research.has(seat) ? knownTechs(world, seat) : undefined,
    offer: meeting && {
      clauses: meeting.clauses.map((clause) => fromEngineClause(world, clause)),
      youAccepted: meeting.weAccepted,
      theyAccepted: meeting.theyAccepted,
      turn: meeting.turn,
    },
  };
}

export const describeRivals = (world: World): Rival[] =>
  SEATS.filter((seat) => seat !== world.me).map((seat) => describeRival(world, seat));
