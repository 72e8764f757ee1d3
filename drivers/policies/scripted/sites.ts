import type { Point } from '../../../seat/directions.ts';
import { EXTRAS, FIELDS, LAND, WATER, type Yield } from '../classic.ts';
import type { Tile } from '../land.ts';
import type { Situation } from '../situation.ts';

/** A young city works about this many tiles, so only its best ones matter. */
const TILES_WORKED = 4;
/** What a citizen eats, in the measure of `worth`. */
const KEEP = 5;
/** Settlers are not built for a site worth less than this, or more steps than this from their city. */
const POOR_SITE = 14;
const FAR = 7;

const worth = ([food, shields, trade]: Yield): number => 4 * food + 2.5 * shields + trade;

function tileWorth({ terrain, extras }: Tile): number {
  if (terrain === undefined) return KEEP + 1;
  return extras.reduce((sum, extra) => sum + worth(EXTRAS[extra] ?? [0, 0, 0]), worth(LAND[terrain] ?? WATER));
}

/** Rates places for a new city, given the cities that stand and those that are planned. */
export class Sites {
  private readonly situation: Situation;
  private readonly tooClose = new Set<Tile>();
  /** How many cities could work each tile. */
  private readonly claims = new Map<Tile, number>();

  constructor(situation: Situation) {
    this.situation = situation;
    for (const city of [...situation.seen.cities, ...situation.seen.foreignCities]) this.claim(city);
  }

  claim(place: Point): void {
    const { land } = this.situation;
    for (const tile of [land.at(place), ...land.neighbours(place)]) this.tooClose.add(tile);
    for (const tile of land.workable(place)) this.claims.set(tile, (this.claims.get(tile) ?? 0) + 1);
  }

  /** Claims the nearest site that is worth settling from a city, and says whether there was one. */
  claimNear(city: Point): boolean {
    const situation = this.situation;
    const near = situation.land.walk(city, FAR, (_from, to) => !situation.isForeignSoil(to));
    const [site] = near.find(([tile]) => this.value(tile) >= POOR_SITE) ?? [];
    if (site) this.claim(site);
    return site !== undefined;
  }

  /** Zero where no city may stand. */
  value(site: Tile): number {
    const situation = this.situation;
    if (!site.isLand || site.terrain === 'Glacier' || this.tooClose.has(site) || situation.isForeignSoil(site))
      return 0;
    const gains = situation.land
      .workable(site)
      .filter((tile) => !situation.isForeignSoil(tile))
      .map((tile) => Math.max(0, tileWorth(tile) - KEEP) / (1 + (this.claims.get(tile) ?? 0)))
      .sort((a, b) => b - a);
    // The centre is worked for nothing, and is irrigated, given a road and raised to one shield.
    const [food, shields] = LAND[site.terrain ?? ''] ?? WATER;
    const improved = FIELDS.includes(site.terrain ?? '') ? worth([1, 0, 1]) : 0;
    const centre = tileWorth(site) + improved + worth([food ? 0 : 0.5, shields ? 0 : 1, 0]);
    return gains.slice(0, TILES_WORKED).reduce((sum, gain) => sum + gain, centre);
  }
}
