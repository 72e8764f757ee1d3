import type { Clause } from '../../../../seat/actions.ts';
import type { Relation } from '../../../../seat/relations.ts';
import { playerName } from '../../../../seat/seats.ts';
import { CLAUSE_TYPES } from '../../../freeciv/constants.ts';
import type { TreatyClause } from '../../../freeciv/meetings.ts';
import { allTechs } from '../../../freeciv/rules/empire.ts';
import type { Why } from '../../../freeciv/rules/requirements.ts';
import { entry } from '../../../freeciv/ruleset.ts';
import { hasBit } from '../../../freeciv/wire/fields.ts';
import type { World } from '../../../freeciv/world.ts';
import { Illegal, named } from '../action-context.ts';

/** For each pact, the relations that it can follow and the one that it brings. */
const PACTS: Partial<Record<Clause['type'], { follows: Relation[]; brings: Relation }>> = {
  ceasefire: { follows: ['war'], brings: 'ceasefire' },
  peace: { follows: ['war', 'ceasefire'], brings: 'armistice' },
  alliance: { follows: ['war', 'ceasefire', 'armistice', 'peace'], brings: 'alliance' },
};

export const isPact = (type: Clause['type']): boolean => type in PACTS;

/** Equal for two treaties that say the same. A pact binds both sides, whoever gives it. */
export const termsOf = (clauses: TreatyClause[]): string =>
  clauses
    .map(({ giver, type, value }) => (isPact(entry(CLAUSE_TYPES, type)) ? `${type}` : `${type} ${giver} ${value}`))
    .sort()
    .join();

export function toEngineClause(world: World, rival: number, { type, from, amount, tech, city }: Clause): TreatyClause {
  const required = <Value>(value: Value | undefined, field: string): Value => {
    if (value === undefined) throw new Illegal(`a ${type} clause needs ${field}`, 'malformed');
    return value;
  };
  const value = (): number => {
    if (type === 'gold') return required(amount, 'amount');
    if (type === 'city') return required(city, 'city');
    return type === 'tech' ? named(allTechs(world.rules), required(tech, 'tech'), 'technology').id : 0;
  };
  return { giver: from === 'me' ? world.me : rival, type: CLAUSE_TYPES.indexOf(type), value: value() };
}

export function fromEngineClause(world: World, { giver, type: id, value }: TreatyClause): Clause {
  const type = entry(CLAUSE_TYPES, id);
  return {
    type,
    from: giver === world.me ? 'me' : 'them',
    ...(type === 'gold' && { amount: value }),
    ...(type === 'city' && { city: value }),
    ...(type === 'tech' && { tech: world.rules.techs[value]?.name }),
  };
}

/** Whether what a clause promises is so. Undefined for gold and maps, which leave no lasting mark. */
export function clauseHolds(
  world: World,
  rival: number,
  { giver, type: id, value }: TreatyClause,
): boolean | undefined {
  const type = entry(CLAUSE_TYPES, id);
  const taker = giver === world.me ? rival : world.me;
  if (type === 'embassy') return world.player(taker).embassies[giver] === true;
  if (type === 'vision') return hasBit(world.player(giver).givesVision, taker);
  if (type === 'city') return world.cities.get(value)?.owner === taker;
  if (type === 'tech') return world.research.has(taker) ? world.knows(value, taker) : undefined;
  return isPact(type) ? world.relation(rival) === PACTS[type]?.brings : undefined;
}

/** As far as the seat can tell; what the rival lacks may show only when it signs. */
export function whyNotClause(world: World, rival: number, clause: TreatyClause): Why {
  const { giver, value } = clause;
  const type = entry(CLAUSE_TYPES, clause.type);
  const who = giver === world.me ? 'you' : playerName(rival);
  const relation = world.relation(rival);
  if (PACTS[type]?.follows.includes(relation) === false) return `${type} cannot follow ${relation}`;
  if (type === 'city' && world.cities.get(value)?.owner !== giver)
    return `you know of no city with that id held by ${who}`;
  if (
    type === 'city' &&
    world.player(giver).wonders.some((city, id) => city === value && world.rules.buildings[id]?.name === 'Palace')
  )
    return 'a capital cannot be given away';
  if (type === 'gold' && giver === world.me && value > world.player().gold)
    return `you have only ${world.player().gold} gold`;
  if (type === 'tech' && world.research.has(giver) && !world.knows(value, giver))
    return `${world.rules.techs[value]?.name} is not known to ${who}`;
  return clauseHolds(world, rival, clause) ? `the ${type} clause would change nothing` : undefined;
}
