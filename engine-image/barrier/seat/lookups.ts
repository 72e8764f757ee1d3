import type { Point } from '../../../seat/directions.ts';
import type { CityDetail, MapWindow, Path, TileDetail } from '../../../seat/lookups.ts';
import { Output } from '../../freeciv/constants.ts';
import { tileOutput, whyNotWorkTile } from '../../freeciv/rules/cities.ts';
import type { FullCity, World } from '../../freeciv/world.ts';
import { myCity, myUnit, type SeatWorld, tileAt } from './action-context.ts';
import { moodCauses, yieldCauses } from './observe/causes.ts';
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
      closed: (city && tile !== city.tile && whyNotWorkTile(world, city, tile) !== undefined) || undefined,
      age: tiles.age(tile, world.turn),
    }));
}

export function lookUpMap({ world }: SeatWorld, { radius, ...point }: Point & { radius: number }): MapWindow {
  const centre = tileAt(world, point);
  return { ...world.tiles.point(centre), radius, tiles: describeTiles(world, world.tiles.square(centre, radius)) };
}

export function lookUpCity(seatWorld: SeatWorld, { id }: { id: number }): CityDetail {
  const { world } = seatWorld;
  const city = myCity(world, id);
  const units = world.unitsOf();
  return {
    ...describeCity(seatWorld, city),
    causes: yieldCauses(world, city),
    moodCauses: moodCauses(world, city),
    tiles: describeTiles(world, world.tiles.within(city.tile, city.radiusSquared), city),
    garrison: units.filter(({ tile }) => tile === city.tile).map((unit) => unit.id),
    supports: units.filter(({ home }) => home === id).map((unit) => unit.id),
  };
}

export function lookUpPath({ world }: SeatWorld, { unit, ...goal }: Point & { unit: number }): Path {
  const { steps, turns } = routeOrRefuse(world, myUnit(world, unit), goal);
  return { unit, turns, steps: steps.map(({ tile }) => world.tiles.point(tile)) };
}
