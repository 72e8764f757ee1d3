import { isDeepStrictEqual } from 'node:util';
import { counted } from '../../../../lib/counted.ts';
import type { Observation, OwnCity, Rival, SentAction, Warning } from '../../../../seat/observation.ts';
import { awaitsResearch } from '../../../../seat/text/observation.ts';
import { inTurns, quote } from '../../../../seat/text/words.ts';
import { Effect, Output } from '../../../freeciv/constants.ts';
import { canGrowTo } from '../../../freeciv/rules/cities.ts';
import { Economy } from '../../../freeciv/rules/economy.ts';
import { isEnemySoldier, isMilitary, THREAT_STEPS } from '../../../freeciv/rules/movement.ts';
import { buildOptions, isEndless, shieldsAfterChange, whyStuck } from '../../../freeciv/rules/production.ts';
import { effectTotal } from '../../../freeciv/rules/requirements.ts';
import type { FullCity, Unit, World } from '../../../freeciv/world.ts';
import { myCity, orNone } from '../action-context.ts';
import { whyNotClause } from '../orders/clauses.ts';
import { Remedies, type Remedy } from './remedies.ts';

type Seen = Pick<Observation, 'you' | 'units' | 'cities' | 'rivals'>;

/** What is amiss, and what helps. Only a Remedy has been tried. */
type Finding = false | undefined | { what: string; help?: Remedy | string | undefined; units?: number[] };

/** The weightiest first. */
const KINDS = [
  'undefended',
  'upkeep',
  'disorder',
  'starvation',
  'deficit',
  'cannot_build',
  'trespass',
  'exposed',
  'ceasefire_ends',
  'disorder_ahead',
  'treaty_offer',
  'no_research',
  'too_small',
  'size_limit',
  'finished',
  'government',
  'unspent_gold',
] as const;
type Findings = Partial<Record<(typeof KINDS)[number], Finding>>;

const STRIKE_STEPS = 2;
const IDLE_GOLD = 150;
/** A loss is announced so many turns before it falls. */
const NOTICE = 3;

function warningsFrom(findings: Findings, about: Pick<Warning, 'city' | 'seat'> = {}, subject = ''): Warning[] {
  return Object.entries(findings).flatMap(([kind, finding]) => {
    if (!finding) return [];
    const { what, help, units } = finding;
    const { advice, fix } = typeof help === 'object' ? help : { advice: help, fix: undefined };
    return { kind, text: `${subject}${what}${advice ? `; ${advice}` : ''}`, ...about, units, fix };
  });
}

/** The item that keeps the most of the city's shields, and of those the dearest, which wastes the fewest. */
function otherItem(world: World, city: FullCity): Remedy | undefined {
  const [best] = buildOptions(world)(city)
    .filter((item) => !isEndless(item))
    .map((item) => ({ item, kept: shieldsAfterChange(world, city, item) }))
    .sort((a, b) => b.kept - a.kept || b.item.cost - a.item.cost);
  return (
    best && {
      advice: `set_production ${best.item.name} keeps ${best.kept} of its ${city.shields} shields`,
      fix: [{ type: 'set_production', city: city.id, item: best.item.name }],
    }
  );
}

function lossesIn(economy: Economy, remedies: Remedies, city: FullCity, { yields, growth, mood }: OwnCity): Findings {
  const { world } = economy;
  const eating = (output: number) =>
    economy.supportedBy(city).filter((unit) => world.rules.typeOf(unit).upkeep[output]);
  const unpaid = yields.shields < 0 ? eating(Output.shields).map(({ id }) => id) : [];
  const turnsFed = yields.food < 0 ? Math.floor(growth.food / -yields.food) : Number.POSITIVE_INFINITY;
  const [settlers] = yields.food < 0 ? eating(Output.food) : [];
  const victim = settlers ? `Settlers ${settlers.id}` : city.size > 1 ? 'a citizen' : 'its last citizen';
  const falls = effectTotal(world, Effect.fallsInDisorder, { city }) > 0;
  return {
    upkeep: unpaid.length > 0 && {
      what: `cannot pay for its units, and loses ${-yields.shields} of ${orNone(unpaid)} as this turn ends`,
      help: remedies.rearranging(city) ?? 'disband those that you need least, or set_home them elsewhere',
      units: unpaid,
    },
    disorder: mood === 'disorder' && {
      what: `is in disorder, so it neither grows, builds nor earns${falls ? ', and a third turn of that ends your Democracy' : ''}`,
      help: remedies.forDisorder(city),
    },
    disorder_ahead: growth.turns === 1 &&
      canGrowTo(world, city, city.size + 1) &&
      remedies.wouldRiotOnGrowth(city) && {
        what: 'grows as this turn ends, and cannot then be both fed and calm',
        help: 'it needs more luxury, a calming building, or less food now',
      },
    starvation: turnsFed < NOTICE && {
      what: `is short of ${-yields.food} food a turn, and loses ${victim} ${turnsFed === 0 ? 'as this turn ends' : inTurns(turnsFed + 1)}`,
      help: remedies.rearranging(city) ?? 'it needs tiles with more food',
    },
  };
}

function productionIn(world: World, city: FullCity, { blocked, growth, producing }: OwnCity): Findings {
  return {
    cannot_build: blocked === 'cannot_build' && {
      what: `builds in vain: ${whyStuck(world, city)}`,
      help: otherItem(world, city),
    },
    too_small: blocked === 'too_small' &&
      growth.turns === null && {
        what: `is too small to finish ${producing}, and is not growing`,
        help: 'set_production changes it',
      },
    finished: city.turnLastBuilt === world.turn - 1 &&
      world.unchosenProduction.has(city.id) && {
        what: `had nothing queued and began ${producing}`,
        help: 'set_production changes it',
      },
    size_limit: growth.turns !== null &&
      growth.turns <= NOTICE &&
      !canGrowTo(world, city, city.size + 1) &&
      !['Aqueduct', 'Sewer System'].includes(producing) && {
        what: `cannot grow without ${canGrowTo(world, city, 9) ? 'a Sewer System' : 'an Aqueduct'}`,
      },
  };
}

const isGuarded = (world: World, tile: number): boolean =>
  world.unitsAt(tile).some((unit) => isMilitary(world, world.rules.typeOf(unit)));

function exposedTo(world: World, enemies: Unit[]): Finding {
  const isInReach = ({ tile }: Unit): boolean =>
    enemies.some((enemy) => world.tiles.distance(enemy.tile, tile) <= STRIKE_STEPS);
  const units = (enemies.length > 0 ? world.unitsOf() : [])
    .filter((unit) => isInReach(unit) && !world.cityAt(unit.tile) && !isGuarded(world, unit.tile))
    .map(({ id }) => id);
  return (
    units.length > 0 && { what: `Unarmed units have an enemy within ${STRIKE_STEPS} steps: ${orNone(units)}`, units }
  );
}

function threatTo(world: World, city: FullCity, enemies: Unit[]): Finding {
  if (isGuarded(world, city.tile)) return false;
  const steps = ({ tile }: Unit): number => world.tiles.distance(tile, city.tile);
  const [nearest] = enemies.filter((unit) => steps(unit) <= THREAT_STEPS).sort((a, b) => steps(a) - steps(b));
  return (
    nearest && {
      what: `has no defender, and an enemy ${world.rules.typeOf(nearest).name} is at ${world.tiles.label(nearest.tile)}`,
    }
  );
}

function treatiesWith(world: World, { seat, relation, turnsLeft = 0, offer, canNegotiate }: Rival): Findings {
  const [isEnding, ending] = [turnsLeft <= NOTICE, inTurns(turnsLeft)];
  const trespassers = (isEnding && relation === 'armistice' ? world.unitsOf() : [])
    .filter((unit) => world.tiles.ownerOf(unit.tile) === seat && isMilitary(world, world.rules.typeOf(unit)))
    .map(({ id }) => id);
  const snag = world.meetings
    .with(seat)
    ?.clauses.map((clause) => whyNotClause(world, seat, clause))
    .find(Boolean);
  return {
    ceasefire_ends: relation === 'ceasefire' &&
      isEnding && {
        what: `The ceasefire with seat${seat} turns into war ${ending}`,
        help: canNegotiate ? 'you may propose peace' : undefined,
      },
    trespass: trespassers.length > 0 && {
      what: `Peace with seat${seat} begins ${ending}, and disbands your soldiers on its land: ${orNone(trespassers)}`,
      units: trespassers,
    },
    treaty_offer: offer?.theyAccepted && {
      what: `The offer of seat${seat} awaits your answer`,
      help: snag
        ? { advice: `${snag}, so reject_treaty`, fix: [{ type: 'reject_treaty', seat }] }
        : 'accept_treaty or reject_treaty',
    },
  };
}

function empireFindings({ you, cities }: Seen, remedies: Remedies): Findings {
  const affordable = cities.filter(
    ({ buyCost = Infinity, blocked, turns }) => buyCost <= you.gold && !blocked && turns !== 1,
  );
  return {
    no_research: awaitsResearch(you.research) && { what: 'Choose with research, or the engine picks at random' },
    deficit: you.gold + NOTICE * you.income < 0 && {
      what: `Gold runs out within ${NOTICE} turns, and then buildings are sold`,
      help: remedies.forDeficit() ?? 'sell one yourself, or build Coinage',
    },
    unspent_gold: you.gold >= IDLE_GOLD &&
      affordable.length > 0 && {
        what: `${you.gold} gold is unspent`,
        help: `buy would save time in ${counted(affordable.length, 'city', 'cities')}`,
      },
    government: you.government === 'Despotism' &&
      you.governments.length > 0 && {
        what: `Despotism cuts your yields, and ${you.governments.join(' or ')} is open to set_government`,
      },
  };
}

export const idleUnitsWarning = (units: number[]): Warning[] =>
  units.length > 0
    ? [{ kind: 'idle_units', text: `Units that can move and have no orders: ${units.length}`, units }]
    : [];

/** The orders that settle a kind of warning, whatever they choose. */
const ANSWERS: Record<string, string[]> = {
  cannot_build: ['set_production'],
  too_small: ['set_production'],
  finished: ['set_production'],
  treaty_offer: ['accept_treaty', 'reject_treaty', 'propose_treaty'],
  no_research: ['research'],
  government: ['set_government'],
};

/** Whether orders that are yet to be carried out deal with a warning. */
export function isAnswered({ kind, city, seat, fix }: Warning, orders: SentAction[]): boolean {
  return (
    orders.some((order) => ANSWERS[kind]?.includes(order.type) && order.city === city && order.seat === seat) ||
    Boolean(fix?.every((step) => orders.some((order) => isDeepStrictEqual(order, step))))
  );
}

/** Warnings of what is being wasted or threatened. They are in every observation, since models seldom look for them. */
export function attention(world: World, seen: Seen): Warning[] {
  const economy = new Economy(world);
  const remedies = new Remedies(economy);
  const enemies = [...world.units.values()].filter((unit) => isEnemySoldier(world, unit));
  const aboutCities = seen.cities.flatMap((shown) => {
    const city = myCity(world, shown.id);
    const findings = {
      undefended: threatTo(world, city, enemies),
      ...lossesIn(economy, remedies, city, shown),
      ...productionIn(world, city, shown),
    };
    return warningsFrom(findings, { city: city.id }, `${city.id} ${quote(shown.name)} `);
  });
  const warnings = [
    ...aboutCities,
    ...seen.rivals.flatMap((rival) => warningsFrom(treatiesWith(world, rival), { seat: rival.seat })),
    ...warningsFrom({ ...empireFindings(seen, remedies), exposed: exposedTo(world, enemies) }),
  ];
  const idle = seen.units
    .filter(({ activity, moves, aboard }) => activity === 'idle' && moves > 0 && aboard === undefined)
    .map(({ id }) => id);
  return [...KINDS.flatMap((kind) => warnings.filter((warning) => warning.kind === kind)), ...idleUnitsWarning(idle)];
}
