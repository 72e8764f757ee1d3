import { type MapView, NONE, Sight } from '../../core/match/views.ts';
import { type PictureFrame, wrap } from '../../core/seat/picture-frame.ts';
import { SEATS, seatColour } from '../../core/seats.ts';
import { Blend, type Corner, hash, isUniform, noise } from './blend.ts';
import { type Colour, colour, mix, Raster } from './raster.ts';
import { AROUND, relief, resourceMark, type TerrainLook, terrainLook, type Way, way, work } from './scenery.ts';
import { INK } from './sprites.ts';

const NIGHT = colour(INK.night);
const SHALLOWS = colour('#4a94b0');
const BEACH = colour('#e3d7a8');
const SEAT_COLOURS = SEATS.map((seat) => colour(seatColour(seat)));
/** Below a half, so that land which touches at a corner is joined, as it is for units. */
const SHORE = 0.44;
const DIMMED = 0.52;
/** Under this many pixels a tile has no room for its resource. */
const DETAILED_TILE = 24;

/** Gives a pixel its colour, from its place in tiles and the colour that it has so far. */
type Shader = (x: number, y: number, under: Colour) => Colour;

/** Terrain, improvements, borders and fog. It keeps its pixels, and repaints only around tiles that changed. */
export class Ground {
  readonly raster: Raster;
  private readonly frame: PictureFrame;
  private readonly blend = new Blend();
  private view: MapView;
  private looks: TerrainLook[] = [];

  constructor(frame: PictureFrame, view: MapView) {
    this.frame = frame;
    this.view = view;
    this.raster = new Raster({ width: frame.columns * frame.tile, height: frame.rows * frame.tile });
    this.raster.pixels.fill(NIGHT);
    this.repaint(view, view.sight);
  }

  update(view: MapView): void {
    const before = this.view;
    const stale = new Uint8Array(view.sight.length);
    for (let at = 0; at < stale.length; at++) {
      const same =
        view.sight[at] === before.sight[at] &&
        view.terrain[at] === before.terrain[at] &&
        view.owner[at] === before.owner[at] &&
        view.extras[at] === before.extras[at] &&
        view.resource[at] === before.resource[at];
      if (same) continue;
      stale[at] = 1;
      for (const [dx, dy] of AROUND) stale[this.index((at % view.width) + dx, Math.floor(at / view.width) + dy)] = 1;
    }
    this.repaint(view, stale);
  }

  private repaint(view: MapView, stale: Uint8Array): void {
    this.view = view;
    this.looks = view.terrainNames.map(terrainLook);
    const { first, columns, rows, tile } = this.frame;
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) {
        const [x, y] = [wrap(first.x + column, view.width), first.y + row];
        if (stale[this.index(x, y)]) this.paintTile(x, y, column * tile, row * tile);
      }
    }
  }

  /** Past a pole, the nearest tile of the map. */
  private index(x: number, y: number): number {
    const { width, height } = this.view;
    return Math.max(0, Math.min(height - 1, y)) * width + wrap(x, width);
  }

  private paintTile(x: number, y: number, left: number, top: number): void {
    const { tile } = this.frame;
    if (this.view.sight[this.index(x, y)] === Sight.unknown) {
      this.raster.fill({ x: left, y: top, width: tile, height: tile }, NIGHT);
      return;
    }
    this.shade(x, y, left, top, (tiles) => this.terrainShader(tiles));
    for (const sprite of this.scenery(x, y)) if (sprite) this.raster.stamp(sprite, left, top);
    this.shade(x, y, left, top, (tiles) => this.borderShader(tiles));
    this.shade(x, y, left, top, (tiles) => this.fogShader(tiles));
  }

  /** Shades each quarter of a tile from the four tiles that meet at its corner. */
  private shade(
    x: number,
    y: number,
    left: number,
    top: number,
    shaderOf: (tiles: Corner) => Shader | undefined,
  ): void {
    const { tile } = this.frame;
    const { pixels, width } = this.raster;
    const half = tile >> 1;
    for (const [dx, dy] of AROUND.slice(4)) {
      const shader = shaderOf([
        this.index(x, y),
        this.index(x + dx, y),
        this.index(x, y + dy),
        this.index(x + dx, y + dy),
      ]);
      if (!shader) continue;
      for (let v = dy < 0 ? 0 : half; v < (dy < 0 ? half : tile); v++) {
        for (let u = dx < 0 ? 0 : half; u < (dx < 0 ? half : tile); u++) {
          const across = (u + 0.5) / tile;
          const down = (v + 0.5) / tile;
          const at = (top + v) * width + left + u;
          this.blend.moveTo(Math.abs(across - 0.5), Math.abs(down - 0.5));
          pixels[at] = shader(x + across, y + down, pixels[at] ?? 0);
        }
      }
    }
  }

  /** An unknown neighbour counts as more of the tile itself, so that an edge hints at nothing. */
  private known(layer: Uint8Array, tiles: Corner): Corner {
    return each(tiles, (at) => layer[this.view.sight[at] === Sight.unknown ? tiles[0] : at] ?? NONE);
  }

  private look(terrain: number | undefined): TerrainLook {
    return this.looks[terrain ?? NONE] ?? terrainLook(undefined);
  }

  private terrainShader(tiles: Corner): Shader {
    const { blend } = this;
    const { tile } = this.frame;
    const terrains = this.known(this.view.terrain, tiles);
    const plain = this.look(terrains[0]).colour;
    if (isUniform(terrains)) return () => plain;

    const isLand = each(terrains, (terrain) => Number(!this.look(terrain).water));
    const coloursOf = (land: number): Corner => {
      const standIn = terrains[isLand.indexOf(land)];
      return each(terrains, (terrain, index) => this.look(isLand[index] === land ? terrain : standIn).colour);
    };
    const [waters, lands] = [coloursOf(0), coloursOf(1)];
    const patchwork = (colours: Corner, sway: number): Colour => {
      const lead = blend.contest(colours, sway * 0.7);
      return mix(blend.runnerUp, blend.winner, 0.5 + lead * tile * 0.35);
    };
    if (isUniform(isLand)) return (x, y) => patchwork(isLand[0] ? lands : waters, noise(x, y));

    return (x, y) => {
      const sway = noise(x, y);
      const share = blend.mean(isLand);
      const inland = (share + sway * share * (1 - share) * 0.6 - SHORE) * tile;
      const surf =
        Math.min(1, Math.max(0, inland + tile * 0.3)) * 0.25 + Math.min(1, Math.max(0, inland + tile * 0.13)) * 0.35;
      const water = mix(patchwork(waters, sway), SHALLOWS, surf);
      const land = mix(patchwork(lands, sway), BEACH, Math.min(0.7, tile * 0.07 + 0.3 - inland));
      return mix(water, land, inland + 0.5);
    };
  }

  private borderShader(tiles: Corner): Shader | undefined {
    const { blend } = this;
    const { tile } = this.frame;
    const owners = this.known(this.view.owner, tiles);
    if (isUniform(owners) && owners[0] === NONE) return undefined;
    const line = Math.max(1.8, Math.min(3.5, tile * 0.15));
    return (_x, _y, under) => {
      const lead = blend.contest(owners, 0);
      const paint = SEAT_COLOURS[blend.winner];
      const inside = (lead * tile) / 2;
      const opacity = Math.max(Math.min(1, line + 1 - inside), lead < 0.65 ? 0.36 : 0.16);
      const tinted = paint === undefined ? under : mix(under, paint, opacity);
      return mix(tinted, NIGHT, lead < 1 ? (1 - inside) * 0.8 : 0);
    };
  }

  private fogShader(tiles: Corner): Shader | undefined {
    const { blend } = this;
    const { tile } = this.frame;
    const visible = each(tiles, (at) => Number(this.view.sight[at] === Sight.visible));
    if (isUniform(visible) && visible[0]) return undefined;
    const known = each(tiles, (at) => Number(this.view.sight[at] !== Sight.unknown));
    return (_x, _y, under) => {
      const dimmed = mix(under, NIGHT, DIMMED * Math.min(1, (0.5 - blend.mean(visible)) * tile * 0.6 + 0.5));
      return mix(dimmed, NIGHT, (0.6 - blend.mean(known)) * 10);
    };
  }

  private scenery(x: number, y: number): (Raster | undefined)[] {
    const { terrain, terrainNames, extras, extraNames, resource } = this.view;
    const { tile } = this.frame;
    const at = this.index(x, y);
    const here = extraNames.filter((_, bit) => bit < 32 && (extras[at] ?? 0) & (1 << bit));
    const wayOf = (kind: Way): Raster | undefined =>
      here.includes(kind) ? way(kind, this.links(kind, x, y), tile) : undefined;
    return [
      relief(terrainNames[terrain[at] ?? NONE] ?? '', hash(x, y) & 7, tile),
      ...here.map((extra) => work(extra, tile)),
      wayOf('River'),
      wayOf('Road'),
      wayOf('Railroad'),
      tile >= DETAILED_TILE && resource[at] !== NONE ? resourceMark(tile) : undefined,
    ];
  }

  /** A bit for each neighbour that a river or road runs on to. */
  private links(kind: Way, x: number, y: number): number {
    const { extras, extraNames, terrain, sight } = this.view;
    const mask = 1 << extraNames.indexOf(kind);
    const has = (dx: number, dy: number): boolean => {
      const at = this.index(x + dx, y + dy);
      if (sight[at] === Sight.unknown) return false;
      return ((extras[at] ?? 0) & mask) !== 0 || (kind === 'River' && this.look(terrain[at]).water === true);
    };
    // A diagonal is drawn only where no way round the corner exists, which keeps a dense network readable.
    const joins = (dx: number, dy: number): boolean =>
      has(dx, dy) && (dx === 0 || dy === 0 || (kind !== 'River' && !has(dx, 0) && !has(0, dy)));
    return AROUND.reduce((links, [dx, dy], bit) => links | (Number(joins(dx, dy)) << bit), 0);
  }
}

function each(values: Corner, of: (value: number, index: number) => number): Corner {
  return [of(values[0], 0), of(values[1], 1), of(values[2], 2), of(values[3], 3)];
}
