import { NONE, Sight } from '../match/views.ts';
import { SEATS, seatColour } from '../seat/seats.ts';
import { Blend, type Corner, each, isUniform, noise, ramp } from './blend.ts';
import { type Colour, colour, mix, Raster } from './raster.ts';
import type { TerrainLook } from './scenery.ts';
import { cached, NIGHT } from './sprites.ts';

const SHALLOWS = colour('#4a94b0');
const BEACH = colour('#e3d7a8');
const SEAT_COLOURS = SEATS.map((seat) => colour(seatColour(seat)));
/** Below a half, so that land which touches at a corner is joined, as it is for units. */
const SHORE = 0.44;
const DIMMED = 0.52;

/** A quarter of a tile: the tile's side in pixels, and the direction of the corner. */
export interface Quarter {
  tile: number;
  dx: number;
  dy: number;
}

const blend = new Blend();

const translucent = (paint: Colour, opacity: number): Colour => (paint & 0xffffff) | (Math.round(opacity * 255) << 24);

/** Where a quarter starts within its tile, along one axis. */
export const quarterStart = (tile: number, direction: number): number => (direction < 0 ? 0 : tile >> 1);
const quarterEnd = (tile: number, direction: number): number => (direction < 0 ? tile >> 1 : tile);

/** Sets a quarter's pixels, for a tile whose corner is at (left, top). `shader` gets each one's place in the tile. */
function shade(
  target: Raster,
  left: number,
  top: number,
  { tile, dx, dy }: Quarter,
  shader: (u: number, v: number) => Colour,
): void {
  for (let v = quarterStart(tile, dy); v < quarterEnd(tile, dy); v++) {
    for (let u = quarterStart(tile, dx); u < quarterEnd(tile, dx); u++) {
      blend.moveTo(Math.abs((u + 0.5) / tile - 0.5), Math.abs((v + 0.5) / tile - 0.5));
      target.pixels[(top + v) * target.width + left + u] = shader(u, v);
    }
  }
}

/** A quarter-sized sprite. Borders and fog have few shapes, so each is shaded once. */
function overlay(name: string, quarter: Quarter, shader: () => Colour): Raster {
  const { tile, dx, dy } = quarter;
  return cached(`${name} ${tile} ${dx} ${dy}`, () => {
    const [left, top] = [quarterStart(tile, dx), quarterStart(tile, dy)];
    const sprite = new Raster({ width: quarterEnd(tile, dx) - left, height: quarterEnd(tile, dy) - top });
    shade(sprite, -left, -top, quarter, shader);
    return sprite;
  });
}

/** Patches of terrain with wavering edges, and a coast with a beach and shallows. */
export function shadeTerrain(target: Raster, left: number, top: number, quarter: Quarter, looks: TerrainLook[]): void {
  const { tile } = quarter;
  const isLand = each([0, 1, 2, 3], (index) => Number(!looks[index]?.water));
  const coloursOf = (land: number): Corner =>
    each(isLand, (kind, index) => looks[kind === land ? index : isLand.indexOf(land)]?.colour ?? NIGHT);
  const [waters, lands] = [coloursOf(0), coloursOf(1)];
  const coast = !isUniform(isLand);
  const own = isLand[0] ? lands : waters;
  const plain = !coast && isUniform(own);

  shade(target, left, top, quarter, (u, v) => {
    if (plain) return own[0];
    const sway = noise((left + u) / tile, (top + v) / tile);
    if (!coast) return blend.patchwork(own, sway, tile);
    const share = blend.mean(isLand);
    const inland = (share + sway * share * (1 - share) * 0.6 - SHORE) * tile;
    const surf = ramp(inland + tile * 0.3) * 0.25 + ramp(inland + tile * 0.13) * 0.35;
    const water = mix(blend.patchwork(waters, sway, tile), SHALLOWS, surf);
    const land = mix(blend.patchwork(lands, sway, tile), BEACH, ramp(tile * 0.07 + 0.5 - inland) * 0.7);
    return mix(water, land, ramp(inland + 0.5));
  });
}

/** A tint in the owner's colour, which deepens to a line at the border. */
export function border(quarter: Quarter, owners: Corner): Raster | undefined {
  if (isUniform(owners) && owners[0] === NONE) return undefined;
  const line = Math.max(1.8, Math.min(3.5, quarter.tile * 0.15));
  return overlay(`border ${owners}`, quarter, () => {
    // Nobody's land yields a little, so that a seat's tiles which touch at a corner are joined.
    const lead = blend.contest(owners, owners.includes(NONE) ? -0.3 : 0);
    const inside = (lead * quarter.tile) / 2;
    const seam = lead < 1 ? ramp(1 - inside) * 0.8 : 0;
    const paint = SEAT_COLOURS[blend.winner];
    if (paint === undefined) return translucent(NIGHT, seam);
    return translucent(mix(paint, NIGHT, seam), Math.max(ramp(line + 1 - inside), lead < 0.65 ? 0.36 : 0.16));
  });
}

/** Dims what is remembered, and rounds off the edge of the unknown. */
export function fog(quarter: Quarter, sights: Corner): Raster | undefined {
  if (isUniform(sights) && sights[0] === Sight.visible) return undefined;
  return overlay(`fog ${sights}`, quarter, () => {
    const visible = blend.mean(each(sights, (sight) => Number(sight === Sight.visible)));
    const known = blend.mean(each(sights, (sight) => Number(sight !== Sight.unknown)));
    const light = (1 - DIMMED * ramp((0.5 - visible) * quarter.tile * 0.6 + 0.5)) * ramp((known - 0.5) * 10);
    return translucent(NIGHT, 1 - light);
  });
}
