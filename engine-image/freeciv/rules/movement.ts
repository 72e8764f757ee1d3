import { playerName } from '../../../seat/seats.ts';
import { ClassFlag, ExtraFlag, OCEAN, TerrainFlag } from '../constants.ts';
import { entry, type UnitType } from '../ruleset.ts';
import { hasBit } from '../wire/fields.ts';
import type { Unit, World } from '../world.ts';
import type { Why } from './requirements.ts';

const ANY_DIRECTION = 2;

export const isMilitary = (world: World, type: UnitType): boolean => !world.rules.has(type, 'NonMil');

/** An enemy soldier within so many steps threatens a city. */
export const THREAT_STEPS = 3;

export const isEnemySoldier = (world: World, unit: Unit): boolean =>
  unit.owner !== world.me && world.relation(unit.owner) === 'war' && isMilitary(world, world.rules.typeOf(unit));

export function isNative(world: World, type: UnitType, tile: number): boolean {
  const terrain = world.terrainAt(tile);
  if (terrain && hasBit(terrain.nativeTo, type.unitClass)) return true;
  if (!world.tiles.extras[tile]) return false;
  return world.rules.extras.some(
    ({ id, flags, nativeTo }) =>
      hasBit(flags, ExtraFlag.nativeTile) && hasBit(nativeTo, type.unitClass) && world.tiles.has(tile, id),
  );
}

export const isNativeNear = (world: World, type: UnitType, tile: number): boolean =>
  isNative(world, type, tile) || world.tiles.neighbours(tile).some((near) => isNative(world, type, near));

/** Whether a unit of this type can be on a tile without being carried. */
export function canStand(world: World, type: UnitType, tile: number): boolean {
  return isNative(world, type, tile) || (world.cityAt(tile) !== undefined && isNativeNear(world, type, tile));
}

/** Aircraft run out of fuel or wear out in the open. */
export const wearsOut = ({ rules }: World, type: UnitType): boolean =>
  type.fuel > 0 || entry(rules.unitClasses, type.unitClass).hpLossPct > 0;

export const hasAirbase = ({ rules, tiles }: World, tile: number): boolean =>
  tiles.extrasOn(tile).some((id) => rules.extras[id]?.name === 'Airbase');

/** Whether it can stay there for many turns without being carried: aircraft need a city or an Airbase. */
export function canRest(world: World, type: UnitType, tile: number): boolean {
  const isServiced = !wearsOut(world, type) || world.cityAt(tile) !== undefined || hasAirbase(world, tile);
  return isServiced && canStand(world, type, tile);
}

export const cargoOf = (world: World, ship: Unit): Unit[] =>
  world.unitsAt(ship.tile).filter((unit) => unit.transported && unit.transportedBy === ship.id);

/** A friendly transport on a tile with room for the unit. */
export function transportFor(world: World, unit: Unit, tile: number): Unit | undefined {
  const { unitClass } = world.rules.typeOf(unit);
  return world.unitsAt(tile).find((ship) => {
    const { cargo, capacity } = world.rules.typeOf(ship);
    return (
      ship.id !== unit.id &&
      world.isFriend(ship.owner) &&
      hasBit(cargo, unitClass) &&
      cargoOf(world, ship).length < capacity
    );
  });
}

/** The city or unit of another seat, not an ally, that holds a tile. */
export function blockerAt(world: World, tile: number): { owner: number; what: string } | undefined {
  const city = world.cityAt(tile);
  if (city && !world.isFriend(city.owner)) return { owner: city.owner, what: `city ${city.id}` };
  const unit = world.unitsAt(tile).find(({ owner }) => !world.isFriend(owner));
  return unit && { owner: unit.owner, what: `${world.rules.typeOf(unit).name} ${unit.id}` };
}

/** Whether the unit could be on a tile at all. An unexplored tile gets the benefit of the doubt. */
export function whyNotEnter(world: World, unit: Unit, tile: number): Why {
  const terrain = world.terrainAt(tile);
  if (!terrain) return undefined;
  const type = world.rules.typeOf(unit);
  const blocker = blockerAt(world, tile);
  if (blocker)
    return `${playerName(blocker.owner)}'s ${blocker.what} holds ${world.tiles.label(tile)}; a move never attacks, so use attack or go round`;
  if (!canStand(world, type, tile) && !transportFor(world, unit, tile)) {
    const hint = terrain.terrainClass === OCEAN && type.capacity === 0 ? ' without a ship there that has room' : '';
    return `${type.name} cannot enter ${terrain.name} at ${world.tiles.label(tile)}${hint}`;
  }
  const owner = world.tiles.ownerOf(tile);
  if (owner !== undefined && isMilitary(world, type) && world.relation(owner) === 'peace') {
    return `your peace with ${playerName(owner)} keeps military units out of its land; make an alliance or declare_war`;
  }
  return undefined;
}

function ignoresZones(world: World, tile: number): boolean {
  const terrain = world.terrainAt(tile);
  return !terrain || hasBit(terrain.flags, TerrainFlag.noZoneOfControl);
}

/** The tiles beside a unit, or a city that may be defended, of any seat but an ally. */
export function hostileZones(world: World): Set<number> {
  const units = [...world.units.values()].filter(({ owner }) => !world.isFriend(owner));
  const cities = [...world.cities.values()].filter(
    (city) => 'occupied' in city && !world.isFriend(city.owner) && city.occupied,
  );
  return new Set(
    [...units, ...cities].flatMap(({ tile }) => (ignoresZones(world, tile) ? [] : world.tiles.neighbours(tile))),
  );
}

export function crossesZone(
  world: World,
  type: UnitType,
  zones: ReadonlySet<number>,
  from: number,
  to: number,
): boolean {
  if (!zones.has(from) || !zones.has(to)) return false;
  if (!world.rules.classHas(type, ClassFlag.zoneOfControl) || world.rules.has(type, 'IgZOC')) return false;
  const sheltered = [from, to].some((tile) => world.cityAt(tile) !== undefined || ignoresZones(world, tile));
  return !sheltered && world.unitsAt(to).length === 0;
}

export function whyNotStep(
  world: World,
  unit: Unit,
  to: number,
  zones: ReadonlySet<number> = hostileZones(world),
): Why {
  const why = whyNotEnter(world, unit, to);
  if (why || !crossesZone(world, world.rules.typeOf(unit), zones, unit.tile, to)) return why;
  const guard = world.tiles
    .neighbours(to)
    .map((tile) => blockerAt(world, tile))
    .find(Boolean);
  return `zone of control: the unit is beside a foreign one, and ${world.tiles.label(to)} is beside ${guard?.what}; step back first, or onto a tile that holds a unit of yours`;
}

/** The cost of one step, in fragments of a move. Going ashore takes all that a unit has left. */
export function stepCost(world: World, type: UnitType, from: number, to: number): number {
  const { rules, tiles } = world;
  const { fragments, roughCost } = rules.movement;
  const terrain = world.terrainAt(to);
  if (!rules.classHas(type, ClassFlag.terrainSpeed)) return fragments;
  if (!terrain) return 2 * fragments;
  if (!isNative(world, type, to)) return fragments;
  if (tiles.isKnown(from) && !canStand(world, type, from)) return Number.POSITIVE_INFINITY;
  let cost = terrain.moveCost * fragments;
  if (tiles.extras[from] && tiles.extras[to]) {
    const { x, y } = tiles.offset(from, to);
    for (const { extra, moveCost, moveMode } of rules.roads) {
      const joined =
        tiles.has(from, extra.id) && tiles.has(to, extra.id) && (moveMode === ANY_DIRECTION || x === 0 || y === 0);
      if (joined) cost = Math.min(cost, moveCost);
    }
  }
  return rules.has(type, 'IgTer') ? Math.min(cost, roughCost) : cost;
}
