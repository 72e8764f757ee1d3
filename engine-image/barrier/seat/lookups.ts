import type { Point } from '../../../core/seat/directions.ts';
import type { CityDetail, MapWindow, Path, TileDetail } from '../../../core/seat/lookups.ts';
import { Output } from '../../freeciv/constants.ts';
import { tileOutput } from '../../freeciv/rules/cities.ts';
import type { FullCity, World } from '../../freeciv/world.ts';
import { type Knowledge, myCity, myUnit, tileAt } from './desk.ts';
import { describeCity } from './observe/cities.ts';
import { routeOrRefuse } from './orders/travel.ts';

function describeTiles(world: World, wanted: readonly number[], city?: FullCity): TileDetail[] {
  const { tiles, rules } = world;
  return wanted
    .filter((tile) => tiles.isKnown(tile))
    .map((tile) => ({
      ...tiles.point(tile),
      terrain: world.terrainAt(tile)?.name ?? '',
      extras: tiles.extrasOn(tile).map((id) => rules.extras[id]?.name ?? ''),
      food: tileOutput(world, tile, Output.food, city),
      shields: tileOutput(world, tile, Output.shields, city),
      trade: tileOutput(world, tile, Output.trade, city),
      owner: tiles.ownerOf(tile),
      workedBy: world.cities.get(tiles.workedBy[tile] ?? -1)?.id,
      age: tiles.age(tile, world.turn),
    }));
}

export function lookUpMap({ world }: Knowledge, { radius, ...point }: Point & { radius: number }): MapWindow {
  const centre = tileAt(world, point);
  return { ...world.tiles.point(centre), radius, tiles: describeTiles(world, world.tiles.square(centre, radius)) };
}

export function lookUpCity(knowledge: Knowledge, { id }: { id: number }): CityDetail {
  const { world } = knowledge;
  const city = myCity(world, id);
  const units = world.unitsOf();
  return {
    ...describeCity(knowledge, city),
    tiles: describeTiles(world, world.tiles.within(city.tile, city.radiusSquared), city),
    garrison: units.filter(({ tile }) => tile === city.tile).map((unit) => unit.id),
    supports: units.filter(({ home }) => home === id).map((unit) => unit.id),
  };
}

export function lookUpPath({ world }: Knowledge, { unit, ...goal }: Point & { unit: number }): Path {
  const { steps, turns } = routeOrRefuse(world, myUnit(world, unit), goal);
  return { unit, turns, steps: steps.map(({ tile }) => world.tiles.point(tile)) };
}
