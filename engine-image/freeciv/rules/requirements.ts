import { Genus, Kind, OCEAN, Range } from '../constants.ts';
import { type Building, entry, type Ruleset, type UnitType } from '../ruleset.ts';
import { hasBit, type Requirement } from '../wire/fields.ts';
import type { City, World } from '../world.ts';

/** The reason that something is not allowed; undefined when it is. */
export type Why = string | undefined;

/** What a requirement is asked about. The seat is the mirror's own unless given. */
export interface Subject {
  seat?: number;
  city?: City | undefined;
  tile?: number;
  unitType?: UnitType;
  output?: number;
}

const NOT_BUILT = 162;
const CITY_CENTRE = 0;
const CAN_IRRIGATE = 0;

/** The seat that holds a great wonder; undefined while nobody has built it. */
export function wonderOwner(world: World, wonder: Building): number | undefined {
  const owner = world.game.wonderOwners[wonder.id] ?? 0;
  return owner === NOT_BUILT ? undefined : owner;
}

export function isObsolete(world: World, building: Building, subject: Subject): boolean {
  return building.obsoletedBy.some((need) => meets(world, need, subject));
}

function stands(world: World, building: Building, range: number, { seat = world.me, city }: Subject): boolean {
  if (range === Range.world) return wonderOwner(world, building) !== undefined;
  if (range !== Range.player) return city !== undefined && hasBit(city.buildings, building.id);
  return building.genus === Genus.greatWonder
    ? wonderOwner(world, building) === seat
    : (world.player(seat).wonders[building.id] ?? 0) > 0;
}

function tileHas(world: World, { kind, value }: Requirement, tile: number): boolean {
  const terrain = world.terrainAt(tile);
  if (!terrain) return false;
  if (kind === Kind.terrain) return terrain.id === value;
  if (kind === Kind.terrainClass) return terrain.terrainClass === value;
  if (kind === Kind.terrainFlag) return hasBit(terrain.flags, value);
  if (kind === Kind.extra) return world.tiles.has(tile, value);
  if (kind === Kind.cityTile) return value === CITY_CENTRE && world.cityAt(tile) !== undefined;
  return kind === Kind.terrainAlteration && value === CAN_IRRIGATE && terrain.irrigatesTo === terrain.id;
}

const isNear = (world: World, need: Requirement, tile: number): boolean =>
  world.tiles.within(tile, need.range === Range.cardinal ? 1 : 2).some((near) => tileHas(world, need, near));

/** Covers what the classic rules ask about production, terrain and combat. Any other kind counts as absent. */
function isPresent(world: World, need: Requirement, subject: Subject): boolean {
  const { kind, value, range } = need;
  const { seat = world.me, city, tile = city?.tile, unitType } = subject;
  switch (kind) {
    case Kind.tech:
      return range === Range.world ? world.game.globalAdvances[value] === true : world.knows(value, seat);
    case Kind.government:
      return world.player(seat).government === value;
    case Kind.building: {
      const building = entry(world.rules.buildings, value);
      return stands(world, building, range, subject) && !isObsolete(world, building, subject);
    }
    case Kind.unitType:
      return unitType?.id === value;
    case Kind.unitFlag:
      return unitType !== undefined && hasBit(unitType.flags, value);
    case Kind.unitClass:
      return unitType?.unitClass === value;
    case Kind.classFlag:
      return unitType !== undefined && world.rules.classHas(unitType, value);
    case Kind.output:
      return subject.output === value;
    case Kind.minSize:
      return (city?.size ?? 0) >= value;
    default:
      return tile !== undefined && (range === Range.local ? tileHas(world, need, tile) : isNear(world, need, tile));
  }
}

export function meets(world: World, need: Requirement, subject: Subject): boolean {
  return isPresent(world, need, subject) === need.present;
}

function meetsAll(world: World, needs: readonly Requirement[], subject: Subject): boolean {
  for (const need of needs) if (!meets(world, need, subject)) return false;
  return true;
}

export function effectTotal(world: World, type: number, subject: Subject = {}): number {
  const { government } = world.player(subject.seat);
  let total = 0;
  for (const { needs, value } of world.rules.effectsUnder(government, type, subject.output)) {
    if (meetsAll(world, needs, subject)) total += value;
  }
  return total;
}

/** The names of the buildings that give these effects. */
export function buildingsBehind(world: World, types: number[], subject: Subject): string[] {
  const needs = types
    .flatMap((type) => world.rules.effects[type] ?? [])
    .flatMap((effect) => (meetsAll(world, effect.needs, subject) ? effect.needs : []));
  const buildings = needs.filter(({ kind, present }) => kind === Kind.building && present);
  return [...new Set(buildings.map(({ value }) => entry(world.rules.buildings, value).name))];
}

const REQUIREMENT_NAMES: Record<number, (rules: Ruleset, value: number) => string | undefined> = {
  [Kind.tech]: (rules, value) => rules.techs[value]?.name,
  [Kind.government]: (rules, value) => rules.governments[value]?.name,
  [Kind.building]: (rules, value) => rules.buildings[value]?.name,
  [Kind.terrain]: (rules, value) => rules.terrains[value]?.name,
  [Kind.extra]: (rules, value) => rules.extras[value]?.name,
  [Kind.terrainClass]: (_rules, value) => (value === OCEAN ? 'sea' : 'land'),
  [Kind.terrainFlag]: () => 'suitable terrain',
  [Kind.cityTile]: () => 'a city',
  [Kind.unitFlag]: () => 'a unit able to do it',
};

export function describeRequirement(rules: Ruleset, { kind, value, range, present }: Requirement): string {
  const name = REQUIREMENT_NAMES[kind]?.(rules, value) ?? 'a condition of the rules';
  const where = range === Range.adjacent || range === Range.cardinal ? ' next to it' : '';
  return `${present ? '' : 'the absence of '}${name}${where}`;
}

/** Names the first requirement that is not met. */
export function whyUnmet(world: World, what: { name: string; needs: Requirement[] }, subject: Subject): Why {
  const unmet = what.needs.find((need) => !meets(world, need, subject));
  return unmet && `${what.name} needs ${describeRequirement(world.rules, unmet)}`;
}
