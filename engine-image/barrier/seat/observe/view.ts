import type { MapView } from '../../../../match/views.ts';
import { isMilitary } from '../../../freeciv/rules/movement.ts';
import { byId } from '../../../freeciv/world.ts';
import type { SeatWorld } from '../action-context.ts';
import { cityFromOutside } from './cities.ts';

/** A mirror's map, for the painter. The layers are shared with the mirror, so use it at once. */
export function mapView(seatWorld: SeatWorld): MapView {
  const { world } = seatWorld;
  const { tiles, rules } = world;
  const { width, height, sight, terrain, resource, owner, extras, seenTurn } = tiles;
  return {
    width,
    height,
    terrainNames: rules.terrains.map(({ name }) => name),
    extraNames: rules.extras.map(({ name }) => name),
    sight,
    terrain,
    resource,
    owner,
    extras,
    seenTurn,
    cities: [...world.cities.values()].sort(byId).map((city) => cityFromOutside(seatWorld, city)),
    units: [...world.units.values()].sort(byId).map((unit) => {
      const type = rules.typeOf(unit);
      return {
        id: unit.id,
        seat: unit.owner,
        type: type.name,
        ...tiles.point(unit.tile),
        military: isMilitary(world, type),
      };
    }),
  };
}
