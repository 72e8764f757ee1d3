import { type MapView, NONE, Sight } from '../match/views.ts';
import { wrapX } from '../seat/directions.ts';
import type { PictureFrame } from '../seat/picture-frame.ts';
import { type Corner, each, hash } from './blend.ts';
import { Raster } from './raster.ts';
import { AROUND, relief, resourceMark, type TerrainLook, terrainLook, type Way, way, work } from './scenery.ts';
import { border, fog, quarterStart, shadeTerrain } from './shaders.ts';
import { NIGHT } from './sprites.ts';

/** Under this many pixels a tile has no room for its resource. */
const DETAILED_TILE = 24;
const CORNERS = AROUND.slice(4);

/** How much of a tile must be painted again. */
const Stale = { nothing: 0, overlays: 1, all: 2 } as const;

function staleness(view: MapView, before: MapView, at: number): number {
  const sameLand =
    (view.sight[at] === Sight.unknown) === (before.sight[at] === Sight.unknown) &&
    view.terrain[at] === before.terrain[at] &&
    view.extras[at] === before.extras[at] &&
    view.resource[at] === before.resource[at];
  if (!sameLand) return Stale.all;
  return view.sight[at] === before.sight[at] && view.owner[at] === before.owner[at] ? Stale.nothing : Stale.overlays;
}

/** Terrain, improvements, borders and fog. It keeps its pixels, and repaints only around tiles that changed. */
export class Ground {
  readonly raster: Raster;
  /** The same without borders and fog, which change far more often than the land does. */
  private readonly land: Raster;
  private readonly frame: PictureFrame;
  private view: MapView;

  constructor(frame: PictureFrame, view: MapView) {
    this.frame = frame;
    this.view = view;
    this.raster = new Raster({ width: frame.columns * frame.tile, height: frame.rows * frame.tile });
    this.land = new Raster(this.raster);
    this.repaint(new Uint8Array(view.sight.length).fill(Stale.all));
  }

  update(view: MapView): void {
    const stale = new Uint8Array(view.sight.length);
    for (let at = 0; at < stale.length; at++) {
      const level = staleness(view, this.view, at);
      if (level === Stale.nothing) continue;
      const [x, y] = [at % view.width, Math.floor(at / view.width)];
      for (const touched of [at, ...AROUND.map(([dx, dy]) => this.index(x + dx, y + dy))]) {
        stale[touched] = Math.max(level, stale[touched] ?? 0);
      }
    }
    this.view = view;
    this.repaint(stale);
  }

  private repaint(stale: Uint8Array): void {
    const { first, columns, rows, tile, mapWidth } = this.frame;
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) {
        const x = wrapX(first.x + column, mapWidth);
        const level = stale[this.index(x, first.y + row)];
        if (level) this.paintTile(x, first.y + row, column * tile, row * tile, level);
      }
    }
  }

  /** Past a pole, the nearest tile of the map. */
  private index(x: number, y: number): number {
    const { width, height } = this.view;
    return Math.max(0, Math.min(height - 1, y)) * width + wrapX(x, width);
  }

  private paintTile(x: number, y: number, left: number, top: number, level: number): void {
    const { tile } = this.frame;
    const { sight, owner } = this.view;
    const own = this.index(x, y);
    const box = { x: left, y: top, width: tile, height: tile };
    if (sight[own] === Sight.unknown) {
      this.raster.fill(box, NIGHT);
      return;
    }
    const quarters = CORNERS.map(([dx, dy]) => {
      const meeting: Corner = [own, this.index(x + dx, y), this.index(x, y + dy), this.index(x + dx, y + dy)];
      // An unknown neighbour counts as more of the tile itself, so that an edge hints at nothing.
      const known = each(meeting, (at) => (sight[at] === Sight.unknown ? own : at));
      return { tile, dx, dy, known, sights: each(meeting, (at) => sight[at] ?? Sight.unknown) };
    });
    if (level === Stale.all) {
      for (const quarter of quarters)
        shadeTerrain(
          this.land,
          left,
          top,
          quarter,
          quarter.known.map((at) => this.look(at)),
        );
      for (const sprite of this.scenery(x, y)) if (sprite) this.land.stamp(sprite, left, top);
    }
    this.raster.copy(this.land, box);
    for (const quarter of quarters) {
      for (const sprite of [
        border(
          quarter,
          each(quarter.known, (at) => owner[at] ?? NONE),
        ),
        fog(quarter, quarter.sights),
      ]) {
        if (sprite)
          this.raster.stamp(sprite, left + quarterStart(tile, quarter.dx), top + quarterStart(tile, quarter.dy));
      }
    }
  }

  private look(at: number): TerrainLook {
    return terrainLook(this.view.terrainNames[this.view.terrain[at] ?? NONE]);
  }

  private scenery(x: number, y: number): (Raster | undefined)[] {
    const { terrain, terrainNames, extras, extraNames, resource } = this.view;
    const { tile } = this.frame;
    const at = this.index(x, y);
    const here = extraNames.filter((_, bit) => bit < 32 && (extras[at] ?? 0) & (1 << bit));
    const wayOf = (kind: Way): Raster | undefined =>
      here.includes(kind) ? way(kind, this.links(kind, x, y), tile) : undefined;
    return [
      relief(terrainNames[terrain[at] ?? NONE] ?? '', hash(x, y) % 2 === 0, tile),
      ...here.map((extra) => work(extra, tile)),
      wayOf('River'),
      wayOf('Road'),
      wayOf('Railroad'),
      tile >= DETAILED_TILE && resource[at] !== NONE ? resourceMark(tile) : undefined,
    ];
  }

  /** A bit for each neighbour that a river or road runs on to. */
  private links(kind: Way, x: number, y: number): number {
    const { extras, extraNames, sight } = this.view;
    const mask = 1 << extraNames.indexOf(kind);
    const has = (dx: number, dy: number): boolean => {
      const at = this.index(x + dx, y + dy);
      if (sight[at] === Sight.unknown) return false;
      return ((extras[at] ?? 0) & mask) !== 0 || (kind === 'River' && this.look(at).water === true);
    };
    // A diagonal is drawn only where no way round the corner exists, which keeps a dense network readable.
    const joins = (dx: number, dy: number): boolean =>
      has(dx, dy) && (dx === 0 || dy === 0 || (kind !== 'River' && !has(dx, 0) && !has(0, dy)));
    return AROUND.reduce((links, [dx, dy], bit) => links | (Number(joins(dx, dy)) << bit), 0);
  }
}
