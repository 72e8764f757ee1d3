import { NONE, Sight } from '../../match/views.ts';
import { DIRECTIONS, offsetBetween, type Point, STEPS, stepsBetween, wrapX } from '../../seat/directions.ts';
import type { Info } from './wire/incoming.ts';

const STEP_LIST = DIRECTIONS.map((direction) => STEPS[direction]);

/** A cache of the tiles around each tile, by map size and radius. It holds only geometry, so all connections share it. */
const AREAS = new Map<string, Map<number, (readonly number[])[]>>();
const NEIGHBOURS = -1;
/** Larger areas are asked for seldom, and would take much memory. */
const LARGEST_KEPT = 8;

/** One connection's map. A tile is its index, `y * width + x`. */
export class Tiles {
  readonly width: number;
  readonly height: number;
  readonly sight: Uint8Array;
  readonly terrain: Uint8Array;
  readonly resource: Uint8Array;
  readonly owner: Uint8Array;
  /** A bit for each extra that is not a resource. In the classic rules those come first. */
  readonly extras: Uint32Array;
  readonly seenTurn: Uint16Array;
  readonly workedBy: Uint16Array;
  readonly continent: Int16Array;
  private readonly areas: Map<number, (readonly number[])[]>;

  constructor(width: number, height: number) {
    this.width = width;
    this.height = height;
    const count = width * height;
    this.sight = new Uint8Array(count);
    this.terrain = new Uint8Array(count).fill(NONE);
    this.resource = new Uint8Array(count).fill(NONE);
    this.owner = new Uint8Array(count).fill(NONE);
    this.extras = new Uint32Array(count);
    this.seenTurn = new Uint16Array(count);
    this.workedBy = new Uint16Array(count);
    this.continent = new Int16Array(count);
    this.areas = AREAS.getOrInsert(`${width}x${height}`, new Map());
  }

  /** `resources` are the ids of the extras that are resources. */
  apply(info: Info<'TILE_INFO'>, turn: number, resources: readonly unknown[]): void {
    const { tile, known, extras } = info;
    if (known === Sight.unknown) return;
    // A tile that arrives already fogged, from a traded map, counts as seen now.
    if (known === Sight.remembered && this.sight[tile] !== Sight.remembered) this.seenTurn[tile] = turn;
    this.sight[tile] = known;
    this.terrain[tile] = info.terrain;
    // A resource outlasts a change of terrain, but then it is no longer among the tile's extras.
    const hasResource = ((extras[info.resource >> 3] ?? 0) >> (info.resource & 7)) & 1 && resources[info.resource];
    this.resource[tile] = hasResource ? info.resource : NONE;
    const lowBits = (extras[0] ?? 0) | ((extras[1] ?? 0) << 8) | ((extras[2] ?? 0) << 16) | ((extras[3] ?? 0) << 24);
    this.extras[tile] = hasResource && info.resource < 32 ? lowBits & ~(1 << info.resource) : lowBits;
    this.owner[tile] = info.owner;
    this.workedBy[tile] = info.worked;
    this.continent[tile] = info.continent;
  }

  get count(): number {
    return this.sight.length;
  }

  knownCount(): number {
    let known = 0;
    for (const sight of this.sight) if (sight !== Sight.unknown) known++;
    return known;
  }

  isKnown(tile: number): boolean {
    return this.sight[tile] !== Sight.unknown;
  }

  inSight(tile: number): boolean {
    return this.sight[tile] === Sight.visible;
  }

  /** Turns since a known tile was last in sight; at least 1 once it is out of it. */
  age(tile: number, turn: number): number {
    return this.inSight(tile) ? 0 : Math.max(1, turn - (this.seenTurn[tile] ?? 0));
  }

  has(tile: number, extra: number): boolean {
    return (
      (extra >= 0 && extra < 32 && (((this.extras[tile] ?? 0) >>> extra) & 1) === 1) || this.resource[tile] === extra
    );
  }

  /** The ids of a tile's extras, its resource included. */
  extrasOn(tile: number): number[] {
    const ids: number[] = [];
    for (let rest = this.extras[tile] ?? 0; rest !== 0; rest &= rest - 1) ids.push(31 - Math.clz32(rest & -rest));
    if (this.resource[tile] !== NONE) ids.push(this.resource[tile] ?? NONE);
    return ids;
  }

  ownerOf(tile: number): number | undefined {
    return this.owner[tile] === NONE ? undefined : this.owner[tile];
  }

  /** Undefined beyond the poles. */
  at(x: number, y: number): number | undefined {
    return y < 0 || y >= this.height ? undefined : y * this.width + wrapX(x, this.width);
  }

  point(tile: number): Point {
    return { x: tile % this.width, y: Math.floor(tile / this.width) };
  }

  pair(tile: number): [number, number] {
    const { x, y } = this.point(tile);
    return [x, y];
  }

  label(tile: number): string {
    const { x, y } = this.point(tile);
    return `(${x},${y})`;
  }

  step(tile: number, direction: number): number | undefined {
    const { x = 0, y = 0 } = STEP_LIST[direction] ?? {};
    return this.at((tile % this.width) + x, Math.floor(tile / this.width) + y);
  }

  neighbours(tile: number): readonly number[] {
    const kept = this.kept(NEIGHBOURS);
    kept[tile] ??= this.within(tile, 2).filter((other) => other !== tile);
    return kept[tile];
  }

  /** The tile and those around it, out to a squared straight-line distance. */
  within(tile: number, radiusSquared: number): readonly number[] {
    if (radiusSquared > LARGEST_KEPT) return this.disc(tile, radiusSquared);
    const kept = this.kept(radiusSquared);
    kept[tile] ??= this.disc(tile, radiusSquared);
    return kept[tile];
  }

  /** The tile and those up to so many steps away. */
  square(tile: number, steps: number): readonly number[] {
    const disc = this.within(tile, 2 * steps * steps);
    // Up to two steps the disc is the square. A larger one may also wrap onto itself.
    return steps <= 2 ? disc : [...new Set(disc.filter((other) => this.distance(tile, other) <= steps))];
  }

  offset(from: number, to: number): Point {
    return offsetBetween(this.point(from), this.point(to), this.width);
  }

  distance(from: number, to: number): number {
    return stepsBetween(this.point(from), this.point(to), this.width);
  }

  private kept(shape: number): (readonly number[])[] {
    return this.areas.get(shape) ?? this.areas.getOrInsert(shape, new Array(this.count));
  }

  private disc(tile: number, radiusSquared: number): number[] {
    const { x, y } = this.point(tile);
    const reach = Math.floor(Math.sqrt(radiusSquared));
    const tiles: number[] = [];
    for (let dy = -reach; dy <= reach; dy++) {
      for (let dx = -reach; dx <= reach; dx++) {
        const other = dx * dx + dy * dy <= radiusSquared ? this.at(x + dx, y + dy) : undefined;
        if (other !== undefined) tiles.push(other);
      }
    }
    return tiles;
  }
}
