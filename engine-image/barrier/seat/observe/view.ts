import type { MapView } from '../../../../core/match/views.ts';
import { isMilitary } from '../../../freeciv/rules/movement.ts';
import { byId } from '../../../freeciv/world.ts';
import type { Knowledge } from '../desk.ts';
import { cityFromOutside } from './cities.ts';

/** A mirror's map, for the painter. The layers are shared with the mirror, so use it at once. */
export function mapView(knowledge: Knowledge): MapView {
  const { world } = knowledge;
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
    cities: [...world.cities.values()].sort(byId).map((city) => cityFromOutside(knowledge, city)),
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
