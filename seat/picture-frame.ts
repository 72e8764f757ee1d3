import { type Point, wrapX } from './directions.ts';
import type { Observation } from './observation.ts';

export interface Size {
  width: number;
  height: number;
}

/** Which tiles a picture shows, and at which pixels. */
export interface PictureFrame {
  mapWidth: number;
  /** The tile in the top left corner. Columns run east from it, and wrap. */
  first: Point;
  columns: number;
  rows: number;
  /** The side of a tile, in pixels. */
  tile: number;
  /** The top left pixel of the first tile. */
  origin: Point;
}

/** Room around the map for its coordinates, and above them for the title. */
export const MARGIN = { side: 24, top: 40, bottom: 18 } as const;
const LARGEST_TILE = 64;

/** The shortest run of columns, around the world if need be, that holds every known one and one more on each side. */
function columnSpan(known: readonly number[], width: number): { first: number; count: number } {
  let span = { first: 0, count: width };
  known.forEach((x, index) => {
    const previous = known.at(index - 1) ?? x;
    const count = wrapX(previous - x, width) + 3;
    if (count < span.count) span = { first: wrapX(x - 1, width), count };
  });
  return span;
}

/** Crops a map to its known tiles, and fits them into a picture. */
export function pictureFrame(map: Size, isKnown: (x: number, y: number) => boolean, picture: Size): PictureFrame {
  const xs = Array.from({ length: map.width }, (_, x) => x);
  const ys = Array.from({ length: map.height }, (_, y) => y);
  const knownRows = ys.filter((y) => xs.some((x) => isKnown(x, y)));
  const knownColumns = xs.filter((x) => knownRows.some((y) => isKnown(x, y)));
  const { first: left, count: columns } = columnSpan(knownColumns, map.width);
  const top = Math.max(0, (knownRows[0] ?? 0) - 1);
  const rows = Math.min(map.height, (knownRows.at(-1) ?? map.height) + 2) - top;

  const room = { width: picture.width - 2 * MARGIN.side, height: picture.height - MARGIN.top - MARGIN.bottom };
  const tile = Math.max(1, Math.floor(Math.min(LARGEST_TILE, room.width / columns, room.height / rows)));
  const origin = {
    x: MARGIN.side + Math.floor((room.width - columns * tile) / 2),
    y: MARGIN.top + Math.floor((room.height - rows * tile) / 2),
  };
  return { mapWidth: map.width, first: { x: left, y: top }, columns, rows, tile, origin };
}

export type KnownMap = Pick<Observation['map'], 'width' | 'height' | 'terrain'>;

/** The frame of the `png` observation of that size, taken at the same moment as this map. */
export function observationFrame(map: KnownMap, picture: Size): PictureFrame {
  return pictureFrame(map, (x, y) => map.terrain[y]?.[x] !== '?', picture);
}

/** The tile under a pixel. The grid runs on past the picture's edges. */
export function tileUnder({ origin, first, tile, mapWidth }: PictureFrame, pixel: Point): Point {
  const [column, row] = [Math.floor((pixel.x - origin.x) / tile), Math.floor((pixel.y - origin.y) / tile)];
  return { x: wrapX(first.x + column, mapWidth), y: first.y + row };
}

/** The pixel at the middle of a tile; undefined for a tile outside the frame. */
export function tileCentre(frame: PictureFrame, { x, y }: Point): Point | undefined {
  const column = wrapX(x - frame.first.x, frame.mapWidth);
  const row = y - frame.first.y;
  if (column >= frame.columns || row < 0 || row >= frame.rows) return undefined;
  return { x: frame.origin.x + (column + 0.5) * frame.tile, y: frame.origin.y + (row + 0.5) * frame.tile };
}
