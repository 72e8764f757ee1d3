import type { Observation } from '../../../../seat/observation.ts';
import { OCEAN, Output } from '../../../freeciv/constants.ts';
import { naturalOutput, whyNoCityAt } from '../../../freeciv/rules/cities.ts';
import type { City, World } from '../../../freeciv/world.ts';

const SHOWN = 6;
const CITY_RADIUS_SQUARED = 5;
/** A city's border reaches this far, and further by its size. */
const BORDER_RADIUS_SQUARED = 17;
/** Sites are sought this far from the seat's cities and Settlers. */
const SEARCH_STEPS = 6;
/** A young city works only its best few tiles. */
const TILES_COUNTED = 6;
const COST_PER_STEP = 2;
const SPACING = 3;

function tileWorth(world: World, tile: number): number {
  const output = (kind: number): number => naturalOutput(world, tile, kind);
  return 3 * output(Output.food) + 2 * output(Output.shields) + output(Output.trade);
}

/** Each tile of known land within the search, with its steps from the nearest origin. */
function walkingDistances(world: World, origins: number[]): [tile: number, steps: number][] {
  const reached = new Uint8Array(world.tiles.count);
  const distances: [number, number][] = [];
  const reach = (tile: number, steps: number): void => {
    if (reached[tile]) return;
    reached[tile] = 1;
    if (steps === 0 || (world.tiles.isKnown(tile) && world.terrainAt(tile)?.terrainClass !== OCEAN))
      distances.push([tile, steps]);
  };
  for (const tile of origins) reach(tile, 0);
  for (const [tile, steps] of distances) {
    if (steps === SEARCH_STEPS) break;
    for (const next of world.tiles.neighbours(tile)) reach(next, steps + 1);
  }
  return distances;
}

/** Whether a rival holds a tile, or may have claimed it since the seat last saw it. */
function mayBeForeign(world: World, foreignCities: City[], tile: number): boolean {
  const { tiles, me } = world;
  const isForeign = (other: number): boolean => (tiles.ownerOf(other) ?? me) !== me;
  if (tiles.inSight(tile) || tiles.ownerOf(tile) === me) return isForeign(tile);
  const claims = (city: City): boolean => {
    const { x, y } = tiles.offset(city.tile, tile);
    return x * x + y * y <= BORDER_RADIUS_SQUARED + city.size;
  };
  return tiles.within(tile, CITY_RADIUS_SQUARED).some(isForeign) || foreignCities.some(claims);
}

/** A hint only: the yield of the free tiles around, less the walk. */
export function citySites(world: World): Observation['sites'] {
  const { tiles, rules } = world;
  const settlers = world.unitsOf().filter((unit) => rules.has(rules.typeOf(unit), 'Cities'));
  const origins = [...world.citiesOf(), ...settlers].map(({ tile }) => tile);
  const cityTiles = [...world.cities.values()].map(({ tile }) => tile);
  const [crowded, claimed] = [new Uint8Array(tiles.count), new Uint8Array(tiles.count)];
  for (const city of cityTiles) {
    for (const tile of tiles.square(city, SPACING - 1)) crowded[tile] = 1;
    for (const tile of tiles.within(city, CITY_RADIUS_SQUARED)) claimed[tile] = 1;
  }

  const value = (site: number, steps: number): number => {
    const around = tiles
      .within(site, CITY_RADIUS_SQUARED)
      .filter((tile) => tile !== site && !claimed[tile] && (tiles.ownerOf(tile) ?? world.me) === world.me);
    const best = around
      .map((tile) => tileWorth(world, tile))
      .sort((a, b) => b - a)
      .slice(0, TILES_COUNTED);
    return best.reduce((sum, worth) => sum + worth, 2 * tileWorth(world, site) - COST_PER_STEP * steps);
  };
  const candidates = walkingDistances(world, origins)
    .filter(([tile]) => !crowded[tile] && !whyNoCityAt(world, tile))
    .map(([tile, steps]) => ({ tile, value: value(tile, steps) }))
    .sort((a, b) => b.value - a.value || a.tile - b.tile);

  const foreignCities = [...world.cities.values()].filter(({ owner }) => owner !== world.me);
  const chosen: typeof candidates = [];
  for (const site of candidates) {
    if (chosen.length === SHOWN) break;
    const isApart = chosen.every(({ tile }) => tiles.distance(tile, site.tile) >= SPACING);
    if (isApart && !mayBeForeign(world, foreignCities, site.tile)) chosen.push(site);
  }
  return chosen.map((site) => ({ ...tiles.point(site.tile), value: site.value }));
}
