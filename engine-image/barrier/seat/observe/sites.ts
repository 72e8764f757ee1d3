import type { Observation } from '../../../../core/seat/observation.ts';
import { OCEAN, Output } from '../../../freeciv/constants.ts';
import { naturalOutput, whyNoCityAt } from '../../../freeciv/rules/cities.ts';
import type { World } from '../../../freeciv/world.ts';

const SHOWN = 6;
const CITY_RADIUS_SQUARED = 5;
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

/** Steps from the nearest origin over known land, for each tile within the search. */
function walkingDistances(world: World, origins: number[]): Map<number, number> {
  const distances = new Map(origins.map((tile) => [tile, 0]));
  for (const [tile, steps] of distances) {
    if (steps === SEARCH_STEPS) break;
    for (const next of world.tiles.neighbours(tile)) {
      if (!distances.has(next) && (world.terrainAt(next)?.terrainClass ?? OCEAN) !== OCEAN)
        distances.set(next, steps + 1);
    }
  }
  return distances;
}

/** A hint only: the yield of the free tiles around, less the walk. */
export function citySites(world: World): Observation['sites'] {
  const { tiles, rules } = world;
  const settlers = world.unitsOf().filter((unit) => rules.has(rules.typeOf(unit), 'Cities'));
  const origins = [...world.citiesOf(), ...settlers].map(({ tile }) => tile);
  const cityTiles = [...world.cities.values()].map(({ tile }) => tile);
  const crowded = new Set(cityTiles.flatMap((tile) => tiles.square(tile, SPACING - 1)));
  const claimed = new Set(cityTiles.flatMap((tile) => tiles.within(tile, CITY_RADIUS_SQUARED)));

  const value = (site: number, steps: number): number => {
    const around = tiles.within(site, CITY_RADIUS_SQUARED).filter((tile) => tile !== site && !claimed.has(tile));
    const best = around
      .map((tile) => tileWorth(world, tile))
      .sort((a, b) => b - a)
      .slice(0, TILES_COUNTED);
    return best.reduce((sum, worth) => sum + worth, 2 * tileWorth(world, site) - COST_PER_STEP * steps);
  };
  const candidates = [...walkingDistances(world, origins)]
    .filter(([tile]) => !crowded.has(tile) && !whyNoCityAt(world, tile))
    .map(([tile, steps]) => ({ tile, value: value(tile, steps) }))
    .sort((a, b) => b.value - a.value || a.tile - b.tile);

  const chosen: typeof candidates = [];
  for (const site of candidates) {
    if (chosen.length < SHOWN && chosen.every(({ tile }) => tiles.distance(tile, site.tile) >= SPACING))
      chosen.push(site);
  }
  return chosen.map((site) => ({ ...tiles.point(site.tile), value: site.value }));
}
