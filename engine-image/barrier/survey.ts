import { createHash } from 'node:crypto';
import type { SeatState, Start } from '../../match/turn-record.ts';
import { SEATS } from '../../seat/seats.ts';
import { OCEAN } from '../freeciv/constants.ts';
import type { World } from '../freeciv/world.ts';

const NEARBY_STEPS = 5;

/** A seat's public figures, from the observer. */
export function figuresOf(world: World, seat: number): Omit<SeatState, 'known'> {
  const { score, gold, alive } = world.player(seat);
  const owned = (things: Map<number, { owner: number }>): number =>
    things.values().reduce((count, { owner }) => count + Number(owner === seat), 0);
  return { seat, score, cities: owned(world.cities), units: owned(world.units), gold, alive };
}

/** Where each seat begins, and how much nearby land is closer to it than to any rival. */
export function startsOf(world: World, homes: readonly number[]): Start[] {
  const { tiles } = world;
  return homes.map((home, seat) => {
    const isOwn = (tile: number): boolean =>
      homes.every((other) => other === home || tiles.distance(tile, home) < tiles.distance(tile, other));
    const land = tiles
      .square(home, NEARBY_STEPS)
      .filter((tile) => world.terrainAt(tile)?.terrainClass !== OCEAN && isOwn(tile));
    return { seat, ...tiles.point(home), continent: tiles.continent[home] ?? 0, land: land.length };
  });
}

/** Journals store this, so what goes into it is part of the directory format. */
export function stateDigest(world: World): string {
  const hash = createHash('sha256');
  for (const layer of [world.tiles.terrain, world.tiles.owner, world.tiles.extras]) hash.update(layer);
  const seats = SEATS.map((seat) => {
    const { score, gold, alive, government } = world.player(seat);
    const research = world.research.get(seat);
    return [
      [score, gold, alive, government, research?.bulbs, research?.inventions],
      world
        .unitsOf(seat)
        .map(({ id, type, tile, hp, veteran, movesLeft, activity }) => [
          id,
          type,
          tile,
          hp,
          veteran,
          movesLeft,
          activity,
        ]),
      world
        .citiesOf(seat)
        .map(({ id, tile, size, food, shields, productionKind, productionValue }) => [
          id,
          tile,
          size,
          food,
          shields,
          productionKind,
          productionValue,
        ]),
    ];
  });
  return hash
    .update(JSON.stringify([world.turn, seats]))
    .digest('hex')
    .slice(0, 32);
}
