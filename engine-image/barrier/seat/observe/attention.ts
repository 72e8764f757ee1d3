import type { Observation, OwnCity } from '../../../../seat/observation.ts';
import { awaitsResearch } from '../../../../seat/text/observation.ts';
import { quote } from '../../../../seat/text/words.ts';
import { canGrowTo } from '../../../freeciv/rules/cities.ts';
import { isMilitary } from '../../../freeciv/rules/movement.ts';
import { currentItem, isUnit } from '../../../freeciv/rules/production.ts';
import type { Unit, World } from '../../../freeciv/world.ts';
import { myCity } from '../action-context.ts';

type Item = Observation['attention'][number];
type Seen = Pick<Observation, 'you' | 'units' | 'cities' | 'rivals'>;

const THREAT_STEPS = 3;
const IDLE_GOLD = 150;

function cityWarnings(world: World, seen: OwnCity, enemies: Unit[]): Item[] {
  const city = myCity(world, seen.id);
  const item = currentItem(world, city);
  const { yields, growth } = seen;
  const defended = world.unitsAt(city.tile).some((unit) => isMilitary(world, world.rules.typeOf(unit)));
  const threat = defended
    ? undefined
    : enemies.find(({ tile }) => world.tiles.distance(tile, city.tile) <= THREAT_STEPS);
  const growsInTime = growth.turns !== null && growth.turns <= (seen.turns ?? Number.POSITIVE_INFINITY);
  const warnings = {
    undefended:
      threat &&
      `has no defender, and an enemy ${world.rules.typeOf(threat).name} is at ${world.tiles.label(threat.tile)}`,
    disorder:
      seen.mood === 'disorder' &&
      'is in disorder and produces nothing; work_tile on its centre rearranges it, or raise luxury',
    starvation:
      yields.food < 0 &&
      `loses ${-yields.food} food a turn, with ${growth.food} left; work_tile on its centre rearranges it`,
    too_small:
      isUnit(item) &&
      item.population >= city.size &&
      !growsInTime &&
      `cannot finish ${item.name} until it is size ${item.population + 1}`,
    finished:
      city.turnLastBuilt === world.turn - 1 &&
      city.turnFounded < city.turnLastBuilt &&
      `finished an item and began ${item.name}; set_production changes it`,
    size_limit:
      growth.turns !== null &&
      growth.turns <= 3 &&
      !canGrowTo(world, city, city.size + 1) &&
      'cannot grow without an Aqueduct, or then a Sewer System',
  };
  return Object.entries(warnings).flatMap(([kind, text]) =>
    text ? [{ kind, text: `${city.id} ${quote(seen.name)} ${text}`, city: city.id }] : [],
  );
}

function empireWarnings({ you, cities, rivals }: Seen): Item[] {
  const affordable = cities.filter(({ buyCost }) => buyCost !== undefined && buyCost <= you.gold).length;
  const offers = rivals.filter(({ offer }) => offer && !offer.youAccepted).map(({ seat }) => `seat${seat}`);
  const warnings = {
    no_research: awaitsResearch(you.research) && 'Choose with research, or the engine picks at random',
    treaty_offer: offers.length > 0 && `Offers await accept_treaty or reject_treaty: ${offers.join(', ')}`,
    deficit:
      you.income < 0 &&
      you.gold + 3 * you.income < 0 &&
      'Gold runs out within 3 turns, and then buildings are sold; raise tax',
    unspent_gold:
      you.gold >= IDLE_GOLD &&
      affordable > 0 &&
      `${you.gold} gold is unspent; buy is affordable in ${affordable} of your cities`,
    government:
      you.government === 'Despotism' &&
      you.governments.length > 0 &&
      `Despotism cuts your yields, and ${you.governments.join(' or ')} is open to set_government`,
  };
  return Object.entries(warnings).flatMap(([kind, text]) => (text ? [{ kind, text }] : []));
}

export const idleUnitsWarning = (units: number[]): Item[] =>
  units.length > 0
    ? [{ kind: 'idle_units', text: `Units that can move and have no orders: ${units.length}`, units }]
    : [];

/** Warnings of what is being wasted or threatened. They are in every observation, since models seldom look for them. */
export function attention(world: World, seen: Seen): Item[] {
  const enemies = [...world.units.values()].filter(
    (unit) =>
      unit.owner !== world.me && world.relation(unit.owner) === 'war' && isMilitary(world, world.rules.typeOf(unit)),
  );
  const idle = seen.units
    .filter(({ activity, moves, aboard }) => activity === 'idle' && moves > 0 && aboard === undefined)
    .map(({ id }) => id);
  return [
    ...seen.cities.flatMap((city) => cityWarnings(world, city, enemies)),
    ...empireWarnings(seen),
    ...idleUnitsWarning(idle),
  ];
}
