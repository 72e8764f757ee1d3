import { NONE } from '../../../match/views.ts';
import { playerName } from '../../../seat/seats.ts';
import { Effect, Output, TerrainFlag } from '../constants.ts';
import { hasBit } from '../wire/fields.ts';
import type { FullCity, World } from '../world.ts';
import { isEnemySoldier } from './movement.ts';
import { percent } from './percent.ts';
import { currentItem, isEndless, isUnit, whyStuck } from './production.ts';
import { effectTotal, type Why } from './requirements.ts';

export const FOOD_PER_CITIZEN = 2;
const CELEBRATES_FROM = 3;

/** The engine reports moods after each of six influences; the last is what counts. */
export const finalMood = (counts: readonly number[]): number => counts.at(-1) ?? 0;

/** Tiles yield as in a celebration by last turn's mood alone. */
const wasCelebrating = (city: FullCity): boolean => city.wasHappy && city.size >= CELEBRATES_FROM;

/** The engine's six influences on mood are size, luxury, buildings, nationality, soldiers and wonders. */
const SOLDIERS_STEP = 4;

/** Below zero after the last influence, the city is in disorder. */
export const cheerAfter = ({ happy, unhappy, angry }: FullCity, step: number): number =>
  (happy.at(step) ?? 0) - (unhappy.at(step) ?? 0) - 2 * (angry.at(step) ?? 0);

export const isCalmedBySoldiers = (city: FullCity): boolean =>
  cheerAfter(city, SOLDIERS_STEP) > cheerAfter(city, SOLDIERS_STEP - 1);

export const inDisorder = (city: FullCity): boolean => cheerAfter(city, -1) < 0;

export const isHappy = ({ size, happy, unhappy, angry }: FullCity): boolean =>
  size >= CELEBRATES_FROM && finalMood(unhappy) + finalMood(angry) === 0 && 2 * finalMood(happy) >= size;

export const isCelebrating = (city: FullCity): boolean => city.wasHappy && isHappy(city);

export function foodToGrow(world: World, size: number): number {
  const { granarySizes, granaryStep } = world.game;
  const listed = granarySizes.filter(Boolean);
  return listed[size - 1] ?? (listed.at(-1) ?? 0) + granaryStep * (size - listed.length);
}

export function canGrowTo(world: World, city: FullCity, size: number): boolean {
  return effectTotal(world, Effect.noSizeLimit, { city }) > 0 || size <= effectTotal(world, Effect.sizeLimit, { city });
}

/** Before any improvement, building or government. */
export function naturalOutput(world: World, tile: number, output: number): number {
  return (
    (world.terrainAt(tile)?.output[output] ?? 0) +
    (world.rules.resourceOutputs[world.tiles.resource[tile] ?? NONE]?.[output] ?? 0)
  );
}

/** What a citizen would get from a tile, for this city or for one with no buildings. */
export function tileOutput(world: World, tile: number, output: number, city?: FullCity): number {
  const terrain = world.terrainAt(tile);
  if (!terrain) return 0;
  const effect = (type: number): number => effectTotal(world, type, { city, tile, output });
  const roads = world.rules.roads.filter(({ extra }) => world.tiles.has(tile, extra.id));
  const overRoads = (values: 'outputFlat' | 'output' | 'outputPct'): number =>
    roads.reduce((sum, road) => sum + (road[values][output] ?? 0), 0);

  let amount = naturalOutput(world, tile, output);
  if (output === Output.shields) amount += percent(terrain.miningShields, effect(Effect.miningPct));
  if (output === Output.food) amount += percent(terrain.irrigationFood, effect(Effect.irrigationPct));
  amount += overRoads('outputFlat') + percent(overRoads('output'), terrain.roadOutputPct[output] ?? 0);
  amount += percent(amount, overRoads('outputPct')) + effect(Effect.addTile);
  if (amount > 0) {
    const celebrating = city !== undefined && wasCelebrating(city);
    amount += effect(Effect.incTile) + (celebrating ? effect(Effect.incTileCelebrating) : 0);
    amount += percent(amount, effect(Effect.perTile));
    const penaltyAbove = celebrating ? 0 : effect(Effect.tilePenalty);
    if (penaltyAbove > 0 && amount > penaltyAbove) amount--;
  }
  amount -= percent(amount, effect(Effect.tilePunishPct));
  return tile === city?.tile ? Math.max(amount, world.game.centreMinimum[output] ?? 0) : amount;
}

/** The tiles that its citizens work; the centre is free and left out. */
export function workedTiles(world: World, city: FullCity): number[] {
  return world.tiles
    .within(city.tile, city.radiusSquared)
    .filter((tile) => tile !== city.tile && world.tiles.workedBy[tile] === city.id);
}

export function worstTilesFirst(world: World, city: FullCity): number[] {
  const worth = (tile: number): number =>
    3 * tileOutput(world, tile, Output.food, city) +
    2 * tileOutput(world, tile, Output.shields, city) +
    tileOutput(world, tile, Output.trade, city);
  return workedTiles(world, city).sort((a, b) => worth(a) - worth(b));
}

export const buildingsIn = (world: World, city: { buildings: FullCity['buildings'] }): string[] =>
  world.rules.buildings.filter(({ id }) => hasBit(city.buildings, id)).map(({ name }) => name);

export function whyNotWorkTile(world: World, city: FullCity, tile: number): Why {
  const { tiles } = world;
  const where = tiles.label(tile);
  if (!tiles.within(city.tile, city.radiusSquared).includes(tile))
    return `${where} is out of reach: the city at ${tiles.label(city.tile)} works tiles within 2 steps, less the corners`;
  if (!tiles.inSight(tile)) return `${where} is out of sight`;
  const owner = tiles.ownerOf(tile) ?? world.me;
  if (owner !== world.me) return `${where} belongs to ${playerName(owner)}`;
  if (tiles.workedBy[tile] && tiles.workedBy[tile] !== city.id) return `another city works ${where}`;
  return world.unitsAt(tile).some((unit) => isEnemySoldier(world, unit)) ? `an enemy stands on ${where}` : undefined;
}

export function whyNotBuy(world: World, city: FullCity): Why {
  const item = currentItem(world, city);
  if (city.turnFounded === world.turn) return 'a city cannot buy on the turn of its founding; buy next turn';
  if (city.didBuy) return 'the city has already bought this turn';
  if (isEndless(item)) return `${item.name} cannot be bought; set_production first`;
  const stuck = whyStuck(world, city);
  if (stuck) return `${stuck}; set_production first`;
  if (city.buyCost === 0) return `${item.name} is already paid for`;
  return isUnit(item) && inDisorder(city)
    ? 'a city in disorder cannot buy units; calm it with set_specialist'
    : undefined;
}

export function whyNoCityAt(world: World, tile: number): Why {
  const { tiles } = world;
  const terrain = world.terrainAt(tile);
  if (!terrain || hasBit(terrain.flags, TerrainFlag.noCities))
    return `no city can stand on ${terrain?.name ?? 'an unexplored tile'}`;
  const owner = tiles.ownerOf(tile) ?? world.me;
  if (owner !== world.me) return `this is ${playerName(owner)}'s land`;
  if (world.cityAt(tile)) return 'a city stands there already';
  const { cityDistance } = world.game;
  const tooNear = tiles.square(tile, cityDistance - 1).find((near) => world.cityAt(near));
  return tooNear === undefined
    ? undefined
    : `the city at ${tiles.label(tooNear)} is too near; cities stand at least ${cityDistance} tiles apart`;
}
