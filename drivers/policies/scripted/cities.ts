import type { ActionInput } from '../../../core/seat/actions.ts';
import type { OwnCity } from '../../../core/seat/observation.ts';
import { guardsWanted } from './army.ts';
import { ATTACKERS, contentUnaided, DEFENDERS, LABOURERS } from './classic.ts';
import { hasRoom } from './settlers.ts';
import { Sites } from './sites.ts';
import type { Situation } from './situation.ts';

/** One more would leave no citizen of a monarchy content unaided. */
const MOST_CITIES = 47;
const WONDERS = ['Hanging Gardens', 'Colossus', 'Oracle', "King Richard's Crusade", 'Pyramids', 'Lighthouse'];
const RESERVE_GOLD = 20;

export function runCities(situation: Situation): ActionInput[] {
  const plan = new Plan(situation);
  let gold = situation.seen.you.gold;
  return situation.seen.cities.flatMap((city): ActionInput[] => {
    const actions = arrangeCitizens(situation, city);
    const item = plan.choose(city);
    if (item && item !== city.producing) return [...actions, { type: 'set_production', city: city.id, item }];
    if (city.buyCost === undefined || city.buyCost > gold || !worthBuying(situation, city, gold - city.buyCost)) {
      return actions;
    }
    gold -= city.buyCost;
    return [...actions, { type: 'buy', city: city.id }];
  });
}

/** Chooses what each city builds, counting what the cities before it were given. */
class Plan {
  readonly #situation: Situation;
  readonly #sites: Sites;
  readonly #chosen: string[] = [];

  constructor(situation: Situation) {
    this.#situation = situation;
    this.#sites = new Sites(situation);
    for (const unit of situation.unitsOf(['Settlers'])) this.#sites.claim(unit.goal ?? unit);
  }

  choose(city: OwnCity): string | undefined {
    for (const wish of this.#wishes(city)) {
      const option = city.canBuild.find(({ item }) => item === wish);
      if (!option) continue;
      this.#chosen.push(wish);
      return wish;
    }
    return undefined;
  }

  *#wishes(city: OwnCity): Generator<string> {
    const situation = this.#situation;
    const { seen, land, turnsLeft } = situation;
    const count = (types: string[]): number =>
      situation.unitsOf(types).length + this.#chosen.filter((item) => types.includes(item)).length;
    const inTime = (wish: string): boolean =>
      city.canBuild.some(({ item, turns }) => item === wish && turns !== null && turns <= turnsLeft);
    const garrison = situation.garrison(city).length;
    const threatened = situation.enemiesNear(city, 4) > garrison;
    const begun = city.shields > city.yields.shields;

    if (threatened && garrison < 3 && !(garrison > 0 && WONDERS.includes(city.producing))) yield* DEFENDERS;
    if (begun && (WONDERS.includes(city.producing) || BUILDINGS.includes(city.producing))) yield city.producing;
    const settling = city.producing === 'Settlers' && city.shields >= 20 && city.size > 1;
    if (garrison < guardsWanted(situation, city) && !settling) yield* ['Warriors', ...DEFENDERS];

    const willGrow = city.size > 1 || (city.growth.turns ?? Infinity) <= 12;
    if (willGrow && turnsLeft > 8 && seen.cities.length + count(['Settlers']) < MOST_CITIES) {
      const site = hasRoom(situation, this.#sites, land.at(city));
      if (site) {
        this.#sites.claim(site);
        yield 'Settlers';
      }
    }
    if (turnsLeft > 15 && count(LABOURERS) < seen.cities.length / 2) yield* LABOURERS;
    const atWar = seen.foreignCities.some((other) => situation.atWar(other.seat) && land.steps(other, city) <= 10);
    if (atWar && garrison <= 3 && count(ATTACKERS) < seen.cities.length / 2) yield* ATTACKERS;
    if (city.size >= contentUnaided(seen.cities.length) + 2) yield 'Temple';
    if (city.yields.shields >= 4) {
      yield* WONDERS.filter(
        (wonder) =>
          inTime(wonder) &&
          !this.#chosen.includes(wonder) &&
          !seen.cities.some((other) => other !== city && other.producing === wonder),
      );
    }
    if (city.worked.filter(([x, y]) => !land.at({ x, y }).isLand).length >= 2) yield 'Harbor';
    if (turnsLeft > 25 && city.yields.food >= 2) yield 'Granary';
    if (city.yields.science >= 3 && turnsLeft > 15) yield 'Library';
    if (garrison < 3) yield* ['Warriors', ...DEFENDERS];
    yield 'Coinage';
  }
}

const BUILDINGS = ['Temple', 'Harbor', 'Granary', 'Library'];

function worthBuying(situation: Situation, city: OwnCity, goldLeft: number): boolean {
  if (city.turns === 1) return false;
  if (situation.garrison(city).length === 0 && situation.enemiesNear(city, 2) > 0) return true;
  if (city.shields === 0 || goldLeft < RESERVE_GOLD) return false;
  return city.producing === 'Settlers' ? city.size > 1 : goldLeft > 100 || situation.turnsLeft < 3;
}

function arrangeCitizens(_situation: Situation, city: OwnCity): ActionInput[] {
  const amiss = city.mood === 'disorder' || city.yields.food < 0 || city.citizens.entertainer > 0;
  return amiss ? [{ type: 'work_tile', city: city.id, x: city.x, y: city.y }] : [];
}
