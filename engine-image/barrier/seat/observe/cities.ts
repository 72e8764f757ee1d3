import type { MapView } from '../../../../match/views.ts';
import type { Observation, OwnCity } from '../../../../seat/observation.ts';
import { Effect } from '../../../freeciv/constants.ts';
import {
  buildingsIn,
  finalMood,
  foodToGrow,
  inDisorder,
  isCalmedBySoldiers,
  isCelebrating,
  isHappy,
  whyNotBuy,
  workedTiles,
} from '../../../freeciv/rules/cities.ts';
import {
  buildOptions,
  currentItem,
  type Item,
  isEndless,
  isUnit,
  itemOf,
  shieldsAfterChange,
  whyStuck,
} from '../../../freeciv/rules/production.ts';
import { effectTotal } from '../../../freeciv/rules/requirements.ts';
import { byId, type City, type FullCity } from '../../../freeciv/world.ts';
import type { SeatWorld } from '../action-context.ts';

/** Null for never. */
export function turnsUntil(missing: number, perTurn: number): number | null {
  if (missing <= 0) return 1;
  return perTurn > 0 ? Math.ceil(missing / perTurn) : null;
}

export function describeCity({ world, names }: SeatWorld, city: FullCity, optionsIn = buildOptions(world)): OwnCity {
  const { rules, tiles } = world;
  const [food = 0, shields = 0, trade = 0, gold = 0, luxury = 0, science = 0] = city.surplus;
  const [entertainer = 0, scientist = 0, taxman = 0] = city.specialists;
  const current = currentItem(world, city);
  const stuck = whyStuck(world, city) !== undefined;
  const turnsFor = (item: Item): number | null =>
    isEndless(item) || (stuck && item === current)
      ? null
      : turnsUntil(item.cost - (item === current ? city.shields : shieldsAfterChange(world, city, item)), shields);
  const options = city.didBuy ? [current] : optionsIn(city);
  const { x, y } = tiles.point(city.tile);
  const needed = foodToGrow(world, city.size);
  const growsByCelebrating = food > 0 && isCelebrating(city) && effectTotal(world, Effect.growsByCelebrating) > 0;
  const growsIn = growsByCelebrating ? 1 : turnsUntil(needed - city.food, food);
  // A city builds before it grows, so one that does both in a turn is still too small.
  const tooSmall =
    isUnit(current) && current.population >= city.size && (growsIn ?? Infinity) >= (turnsFor(current) ?? Infinity);
  return {
    id: city.id,
    name: names.spell(city.name),
    x,
    y,
    size: city.size,
    producing: current.name,
    shields: city.shields,
    cost: current.cost,
    turns: turnsFor(current),
    blocked: stuck ? 'cannot_build' : tooSmall ? 'too_small' : undefined,
    queue: city.worklist.map((production) => itemOf(rules, production).name),
    buyCost: whyNotBuy(world, city) ? undefined : city.buyCost,
    yields: { food, shields, trade, gold, luxury, science },
    growth: { food: city.food, needed, turns: growsIn },
    mood: inDisorder(city) ? 'disorder' : isCelebrating(city) ? 'celebrating' : 'content',
    isHappy: isHappy(city) || undefined,
    calmedBySoldiers: isCalmedBySoldiers(city) || undefined,
    citizens: {
      happy: finalMood(city.happy),
      content: finalMood(city.content),
      unhappy: finalMood(city.unhappy) + finalMood(city.angry),
      entertainer,
      scientist,
      taxman,
    },
    worked: workedTiles(world, city).map((tile) => tiles.pair(tile)),
    buildings: buildingsIn(world, city),
    canBuild: options.map((item) => ({ item: item.name, cost: item.cost, turns: turnsFor(item) })),
  };
}

export function ownCities(seatWorld: SeatWorld): OwnCity[] {
  const optionsIn = buildOptions(seatWorld.world);
  return seatWorld.world.citiesOf().map((city) => describeCity(seatWorld, city, optionsIn));
}

export function cityFromOutside({ world, names }: SeatWorld, city: City): MapView['cities'][number] {
  return {
    id: city.id,
    seat: city.owner,
    name: names.spell(city.name),
    ...world.tiles.point(city.tile),
    size: city.size,
    walls: city.walls > 0,
  };
}

export function foreignCities(seatWorld: SeatWorld): Observation['foreignCities'] {
  const { world } = seatWorld;
  const { tiles } = world;
  const foreign = [...world.cities.values()].filter(({ owner }) => owner !== world.me).sort(byId);
  return foreign.map((city) => ({
    ...cityFromOutside(seatWorld, city),
    defended: 'occupied' in city && tiles.inSight(city.tile) ? city.occupied : undefined,
    age: tiles.age(city.tile, world.turn),
  }));
}
