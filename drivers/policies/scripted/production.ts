import type { OwnCity } from '../../../seat/observation.ts';
import { ATTACKERS, contentUnaided, DEFENDERS, LABOURERS, MARTIAL_LAW } from '../classic.ts';
import type { Situation } from '../situation.ts';
import { ALARM, guardsWanted } from './army.ts';
import { Sites } from './sites.ts';

/** With more cities than this, even a monarchy's first citizen in each is unhappy. */
export const MOST_CITIES = 47;
/** A city this close to an enemy's raises attackers. */
const FRONT = 10;
/** Any soldier keeps order, so the cheapest will do. */
const POLICE = ['Warriors', ...DEFENDERS];
const BUILDINGS = ['Temple', 'Harbor', 'Granary', 'Library'];
/** Each scores as five citizens, so the cheap ones are worth having. */
const WONDERS = ['Hanging Gardens', 'Colossus', 'Oracle', "King Richard's Crusade", 'Pyramids', 'Lighthouse'];

/** Chooses what each city builds, counting what the cities before it were given. */
export class Production {
  private readonly situation: Situation;
  private readonly sites: Sites;
  private readonly chosen: string[] = [];

  constructor(situation: Situation) {
    this.situation = situation;
    this.sites = new Sites(situation);
    for (const unit of situation.unitsOf(['Settlers'])) this.sites.claim(unit.goal ?? unit);
  }

  choose(city: OwnCity): string | undefined {
    const item = this.wishes(city).find((wish) => city.canBuild.some((option) => option.item === wish));
    if (item) this.chosen.push(item);
    return item;
  }

  /** Most pressing first: safety, order, more cities, better land, war, then buildings. */
  private *wishes(city: OwnCity): Generator<string> {
    const situation = this.situation;
    const { cities } = situation.seen;
    const guards = situation.garrison(city).length;
    const begun = city.shields > city.yields.shields;

    if (guards < Math.min(MARTIAL_LAW, situation.enemiesNear(city, ALARM))) yield* DEFENDERS;
    // Leaving a building for a unit loses half its shields.
    if (begun && [...BUILDINGS, ...WONDERS].includes(city.producing)) yield city.producing;
    const settlersDue = city.producing === 'Settlers' && city.shields >= city.cost / 2 && city.size > 1;
    if (guards < guardsWanted(situation, city) && !settlersDue) yield* POLICE;
    if (this.maySettle(city) && this.sites.claimNear(city)) yield 'Settlers';
    if (situation.turnsLeft > 15 && this.count(LABOURERS) < cities.length / 2) yield* LABOURERS;
    const atFront = situation.nearEnemyCity(city, FRONT);
    if (atFront && guards <= MARTIAL_LAW && this.count(ATTACKERS) < cities.length / 2) yield* ATTACKERS;
    yield* this.buildings(city);
    if (guards < MARTIAL_LAW) yield* POLICE;
    yield 'Coinage';
  }

  private *buildings(city: OwnCity): Generator<string> {
    const { seen, land, turnsLeft } = this.situation;
    if (city.size >= contentUnaided(seen.cities.length) + MARTIAL_LAW - 1) yield 'Temple';
    if (city.yields.shields >= 4) yield* WONDERS.filter((wonder) => this.mayStartWonder(city, wonder));
    if (city.worked.filter(([x, y]) => !land.at({ x, y }).isLand).length >= 2) yield 'Harbor';
    if (city.yields.food >= 2 && turnsLeft > 25) yield 'Granary';
    if (city.yields.science >= 3 && turnsLeft > 15) yield 'Library';
  }

  /** Settlers take a citizen, so a city of one must be growing. */
  private maySettle(city: OwnCity): boolean {
    const { seen, turnsLeft } = this.situation;
    const canSpare = city.size > 1 || (city.growth.turns ?? Infinity) <= 12;
    return canSpare && turnsLeft > 4 && seen.cities.length + this.count(['Settlers']) < MOST_CITIES;
  }

  private mayStartWonder(city: OwnCity, wonder: string): boolean {
    const { seen, turnsLeft } = this.situation;
    const turns = city.canBuild.find(({ item }) => item === wonder)?.turns ?? Infinity;
    const elsewhere = seen.cities.some((other) => other !== city && other.producing === wonder);
    return turns <= turnsLeft && !elsewhere && !this.chosen.includes(wonder);
  }

  /** Units of these types that exist or have been ordered. */
  private count(types: string[]): number {
    return this.situation.unitsOf(types).length + this.chosen.filter((item) => types.includes(item)).length;
  }
}
