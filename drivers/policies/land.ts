import { type Point, STEPS, stepsBetween, wrapX } from '../../seat/directions.ts';
import type { Observation } from '../../seat/observation.ts';
import { LAND } from './classic.ts';

export interface Tile extends Point {
  /** Undefined until it has been seen. */
  terrain: string | undefined;
  isLand: boolean;
  extras: string[];
  owner: number | undefined;
}

export type Walk = Generator<[tile: Tile, steps: number]>;

const NEIGHBOURS = Object.values(STEPS);
const SPAN = [-2, -1, 0, 1, 2];
const WORKABLE = SPAN.flatMap((x) => SPAN.map((y) => ({ x, y }))).filter(
  ({ x, y }) => (x !== 0 || y !== 0) && x * x + y * y <= 5,
);

/** The observation's map as tiles. Each place has one Tile object, so tiles can be keys. */
export class Land {
  private readonly map: Observation['map'];
  private readonly tiles = new Map<number, Tile>();

  constructor(map: Observation['map']) {
    this.map = map;
    for (const [extra, places] of Object.entries(map.extras)) {
      for (const [x, y] of places) this.at({ x, y }).extras.push(extra);
    }
  }

  at(place: Point): Tile {
    const { width, legend, terrain: terrains, owner: owners } = this.map;
    const x = wrapX(place.x, width);
    const { y } = place;
    const made = this.tiles.get(y * width + x);
    if (made) return made;
    const letter = terrains[y]?.[x] ?? '?';
    const terrain = letter === '?' ? undefined : legend[letter];
    const seat = Number(owners[y]?.[x]);
    const owner = Number.isNaN(seat) ? undefined : seat;
    const tile = { x, y, terrain, isLand: terrain !== undefined && terrain in LAND, extras: [], owner };
    this.tiles.set(y * width + x, tile);
    return tile;
  }

  neighbours(place: Point): Tile[] {
    return this.around(place, NEIGHBOURS);
  }

  /** The twenty tiles that a city here could work. */
  workable(place: Point): Tile[] {
    return this.around(place, WORKABLE);
  }

  steps(from: Point, to: Point): number {
    return stepsBetween(from, to, this.map.width);
  }

  /** The known land within so many allowed steps, nearest first, with the steps to each tile. */
  *walk(start: Point, limit: number, mayStep: (from: Tile, to: Tile) => boolean): Walk {
    const reached = new Map([[this.at(start), 0]]);
    for (const [from, steps] of reached) {
      yield [from, steps];
      if (steps === limit) continue;
      for (const to of this.neighbours(from)) {
        if (to.isLand && !reached.has(to) && mayStep(from, to)) reached.set(to, steps + 1);
      }
    }
  }

  tilesOf(places: Point[]): Set<Tile> {
    return new Set(places.map((place) => this.at(place)));
  }

  private around({ x, y }: Point, offsets: Point[]): Tile[] {
    const tiles: Tile[] = [];
    for (const offset of offsets) {
      if (y + offset.y >= 0 && y + offset.y < this.map.height) {
        tiles.push(this.at({ x: x + offset.x, y: y + offset.y }));
      }
    }
    return tiles;
  }
}
