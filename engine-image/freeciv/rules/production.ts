import { playerName, SEAT_COUNT } from '../../../seat/seats.ts';
import { Effect, Genus, GOLD_BUILDING_FLAG, Kind } from '../constants.ts';
import { type Building, entry, type Ruleset, type UnitType } from '../ruleset.ts';
import { hasBit, type Production } from '../wire/fields.ts';
import type { FullCity, FullUnit, World } from '../world.ts';
import { isNativeNear } from './movement.ts';
import { effectTotal, isObsolete, meets, type Why, whyUnmet, wonderOwner } from './requirements.ts';

export type Item = UnitType | Building;

export const isUnit = (item: Item): item is UnitType => 'unitClass' in item;
export const allItems = (rules: Ruleset): Item[] => [...rules.units, ...rules.buildings];
export const productionOf = (item: Item): Production => ({
  kind: isUnit(item) ? Kind.unitType : Kind.building,
  value: item.id,
});
export const itemOf = (rules: Ruleset, { kind, value }: Production): Item =>
  entry<Item>(kind === Kind.unitType ? rules.units : rules.buildings, value);
export const currentItem = (world: World, city: FullCity): Item =>
  itemOf(world.rules, { kind: city.productionKind, value: city.productionValue });

/** Coinage: it turns shields into gold and is never finished. */
export const isEndless = (item: Item): boolean => !isUnit(item) && hasBit(item.flags, GOLD_BUILDING_FLAG);

export const isPlayable = (rules: Ruleset, type: UnitType): boolean =>
  !rules.has(type, 'NoBuild') && !rules.has(type, 'BarbarianOnly');

function whyNotKnown(world: World, type: UnitType): Why {
  const { rules } = world;
  if (!isPlayable(rules, type)) return `no city can build ${type.name}`;
  if (!world.knows(type.tech))
    return `${type.name} needs ${rules.techs[type.tech]?.name ?? 'a technology that nobody can research'}`;
  const government = rules.governments[type.government];
  if (government && government.id !== world.player().government) return `${type.name} needs ${government.name}`;
  return rules.has(type, 'Nuclear') && effectTotal(world, Effect.enableNuke) === 0
    ? `${type.name} needs the Manhattan Project`
    : undefined;
}

/** The newest type that the seat can build in place of this one. */
export function successorOf(world: World, type: UnitType): UnitType | undefined {
  const next = world.rules.units[type.obsoletedBy];
  return next && (successorOf(world, next) ?? (whyNotKnown(world, next) ? undefined : next));
}

function whyNotUnit(world: World, city: FullCity, type: UnitType): Why {
  const unknown = whyNotKnown(world, type);
  if (unknown) return unknown;
  const successor = successorOf(world, type);
  if (successor) return `${type.name} is obsolete; build ${successor.name}`;
  return isNativeNear(world, type, city.tile) ? undefined : `${type.name} needs a city on the coast`;
}

function whyNotBuilding(world: World, city: FullCity, building: Building): Why {
  const { name, genus } = building;
  if (hasBit(city.buildings, building.id)) return `the city already has ${name}`;
  const unmet = whyUnmet(world, building, { city });
  if (unmet) return unmet;
  const owner = genus === Genus.greatWonder ? wonderOwner(world, building) : undefined;
  if (owner !== undefined) return `${name} has been built${owner < SEAT_COUNT ? ` by ${playerName(owner)}` : ''}`;
  if (genus === Genus.special && !isEndless(building) && effectTotal(world, Effect.enableSpace) === 0)
    return `${name} needs the Apollo Program`;
  return isObsolete(world, building, { city }) ? `${name} is obsolete` : undefined;
}

export const whyNotBuild = (world: World, city: FullCity, item: Item): Why =>
  isUnit(item) ? whyNotUnit(world, city, item) : whyNotBuilding(world, city, item);

/** Why the city's current item will never be finished. The engine replaces an obsolete unit by itself. */
export function whyStuck(world: World, city: FullCity): Why {
  const item = currentItem(world, city);
  return isUnit(item) ? whyNotKnown(world, item) : whyNotBuilding(world, city, item);
}

/** What `whyNotBuild` allows in each of a seat's cities. The checks that are the same in every city are made once. */
export function buildOptions(world: World): (city: FullCity) => Item[] {
  const { units, buildings } = world.rules;
  const types = units.filter((type) => !whyNotKnown(world, type) && !successorOf(world, type));
  const invented = buildings.filter(({ needs }) =>
    needs.every((need) => need.kind !== Kind.tech || meets(world, need, {})),
  );
  const unclaimed = invented.filter(
    (building) => building.genus !== Genus.greatWonder || wonderOwner(world, building) === undefined,
  );
  return (city) => [
    ...types.filter((type) => isNativeNear(world, type, city.tile)),
    ...unclaimed.filter(
      (building) =>
        building.needs.every((need) => meets(world, need, { city })) && !whyNotBuilding(world, city, building),
    ),
  ];
}

const unitPrice = (shields: number): number => 2 * shields + Math.floor((shields * shields) / 20);

/** The engine tells the price of a city's current item alone. */
export function buyPrice(item: Item, shields: number): number {
  const missing = Math.max(0, item.cost - shields);
  const price = isUnit(item) ? unitPrice(missing) : (item.genus === Genus.greatWonder ? 4 : 2) * missing;
  return shields === 0 ? 2 * price : price;
}

export function upgradePrice(world: World, unit: FullUnit, to: UnitType): number {
  const price = unitPrice(to.cost - Math.floor(world.rules.typeOf(unit).cost / 2));
  return Math.floor((price * (100 + effectTotal(world, Effect.upgradePrice))) / 100);
}

/** Changing between a unit, a building and a wonder loses half of the shields gathered. */
export function shieldsAfterChange(world: World, city: FullCity, to: Item): number {
  const group = (item: Item): string =>
    isUnit(item) ? 'unit' : item.genus <= Genus.smallWonder ? 'wonder' : 'building';
  const justBuilt = world.turn - city.turnLastBuilt <= 1;
  const from = itemOf(world.rules, { kind: city.changedFromKind, value: city.changedFromValue });
  const overflow = justBuilt ? Math.min(city.lastSurplus, city.shieldsBeforeChange) : 0;
  const spared = group(from) === group(to) ? city.shieldsBeforeChange : overflow;
  const caravans = group(to) === 'wonder' ? city.caravanShields : 0;
  const halved = city.shieldsBeforeChange - spared + city.caravanShields - caravans;
  return spared + caravans + city.disbandedShields + Math.floor(halved / 2);
}
