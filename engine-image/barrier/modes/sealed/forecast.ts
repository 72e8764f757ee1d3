// What a seat's stored orders should do if no rival interferes, so that each order is checked against those before it:
// walk and then found a city, declare war and then attack, spend the same gold once. Only the check relies on this.
import { DIRECTIONS } from '../../../../seat/directions.ts';
import { RELATIONS } from '../../../../seat/relations.ts';
import { bestDefender } from '../../../freeciv/rules/combat.ts';
import { canStand, cargoOf, stepCost, transportFor } from '../../../freeciv/rules/movement.ts';
import {
  allItems,
  buyPrice,
  currentItem,
  productionOf,
  shieldsAfterChange,
  successorOf,
  upgradePrice,
} from '../../../freeciv/rules/production.ts';
import type { FullCity, FullUnit, World } from '../../../freeciv/world.ts';
import type { StoredOrder } from '../../journal-entries.ts';
import { myUnit, named, type SeatWorld, tileAt } from '../../seat/action-context.ts';
import { routeOrRefuse } from '../../seat/orders/travel.ts';

type Action = StoredOrder['action'];

function walk(world: World, unit: FullUnit, tiles: number[]): StoredOrder['stop'] {
  let { tile, movesLeft } = unit;
  for (const next of tiles) {
    if (movesLeft === 0) return { tile, movesLeft, arrived: false };
    movesLeft = Math.max(0, movesLeft - stepCost(world, world.rules.typeOf(unit), tile, next));
    tile = next;
  }
  return { tile, movesLeft, arrived: true };
}

/** What an order that has passed its check takes for granted. */
export function expectationsOf(world: World, action: Action): Omit<StoredOrder, 'id' | 'action'> {
  if (!('unit' in action)) return {};
  const unit = myUnit(world, action.unit);
  switch (action.type) {
    case 'move': {
      const next = world.tiles.step(unit.tile, DIRECTIONS.indexOf(action.dir)) ?? unit.tile;
      return { from: unit.tile, stop: walk(world, unit, [next]) };
    }
    case 'goto': {
      const route = routeOrRefuse(world, unit, action).steps.map(({ tile }) => tile);
      return { stop: walk(world, unit, route) };
    }
    case 'attack': {
      const tile = tileAt(world, action);
      const defender = world.cityAt(tile) ? undefined : bestDefender(world, unit, tile);
      return { target: defender && { unit: defender.unit.id, winChance: defender.winChance } };
    }
    case 'found_city':
    case 'join_city':
    case 'set_home':
    case 'disband':
    case 'work':
    case 'pillage':
      return { from: unit.tile };
    default:
      return {};
  }
}

const changeUnit = (world: World, unit: FullUnit, change: Partial<FullUnit>): void =>
  world.apply({ name: 'UNIT_INFO', body: { ...unit, ...change } }, true);

const changeCity = (world: World, city: FullCity, change: Partial<FullCity>): void =>
  world.apply({ name: 'CITY_INFO', body: { ...city, ...change } }, true);

const earn = (world: World, gold: number): void =>
  world.apply({ name: 'PLAYER_INFO', body: { ...world.player(), gold: world.player().gold + gold } }, true);

const aboard = (ship: { id: number } | undefined) => ({ transported: !!ship, transportedBy: ship?.id ?? 0 });

function foreseeUnit(world: World, unit: FullUnit, { action, stop }: StoredOrder): void {
  const type = world.rules.typeOf(unit);
  const { id, tile, owner } = unit;
  if (stop && stop.tile !== tile) {
    const cargo = cargoOf(world, unit).flatMap((passenger) => world.ownUnit(passenger.id) ?? []);
    for (const passenger of cargo) changeUnit(world, passenger, { tile: stop.tile });
    const ship = canStand(world, type, stop.tile) ? undefined : transportFor(world, unit, stop.tile);
    changeUnit(world, unit, { tile: stop.tile, movesLeft: stop.movesLeft, ...aboard(ship) });
  }
  if (action.type === 'board') changeUnit(world, unit, aboard(transportFor(world, unit, tile)));
  if (action.type === 'set_home') changeUnit(world, unit, { home: world.cityAt(tile)?.id ?? unit.home });
  if (action.type === 'attack')
    changeUnit(world, unit, { movesLeft: Math.max(0, unit.movesLeft - world.rules.movement.fragments) });
  const successor = action.type === 'upgrade' && successorOf(world, type);
  if (successor) {
    earn(world, -upgradePrice(world, unit, successor));
    changeUnit(world, unit, { type: successor.id });
  }
  if (action.type === 'found_city') {
    // The engine has yet to give it an id, so it is known only from outside.
    const city = { id: -id, tile, owner, size: 1, occupied: false, walls: 0, buildings: new Uint8Array(), name: '' };
    world.apply({ name: 'CITY_SHORT_INFO', body: city }, true);
  }
  if (['found_city', 'join_city', 'disband'].includes(action.type))
    world.apply({ name: 'UNIT_REMOVE', body: { id } }, true);
}

function foreseeCity(world: World, city: FullCity, action: Action): void {
  if (action.type === 'set_production') {
    const item = named(allItems(world.rules), action.item, 'unit or building');
    if (item === currentItem(world, city)) return;
    const { kind: productionKind, value: productionValue } = productionOf(item);
    const shields = shieldsAfterChange(world, city, item);
    changeCity(world, city, { productionKind, productionValue, shields, buyCost: buyPrice(item, shields) });
  } else if (action.type === 'buy') {
    earn(world, -city.buyCost);
    changeCity(world, city, { didBuy: true });
  } else if (action.type === 'sell') {
    earn(world, named(world.rules.buildings, action.building, 'building').cost);
    changeCity(world, city, { didSell: true });
  } else {
    // Moving citizens may end a disorder, and the order gets the benefit of the doubt.
    changeCity(world, city, { unhappy: [], angry: [] });
  }
}

/** Changes a copy of a mirror as the order should change the world. */
export function foresee(world: World, order: StoredOrder): void {
  const { action } = order;
  if ('unit' in action) {
    const unit = world.ownUnit(action.unit);
    if (unit) foreseeUnit(world, unit, order);
  } else if ('city' in action && action.type !== 'set_new_units') {
    const city = world.ownCity(action.city);
    if (city) foreseeCity(world, city, action);
  } else if (action.type === 'set_rates') {
    const { tax, luxury, science } = action;
    world.apply({ name: 'PLAYER_INFO', body: { ...world.player(), tax, luxury, science } }, true);
  } else if (action.type === 'declare_war') {
    const pact = world.pact(action.seat);
    if (pact) world.apply({ name: 'PLAYER_DIPLSTATE', body: { ...pact, type: RELATIONS.indexOf('war') } }, true);
  }
}

export function forecast({ world, names }: SeatWorld, orders: readonly StoredOrder[]): SeatWorld {
  const copy = world.copy();
  for (const order of orders) foresee(copy, order);
  return { world: copy, names };
}
