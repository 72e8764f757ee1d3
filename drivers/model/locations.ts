import type { JsonObject } from '../../lib/json.ts';
import type { Capabilities } from '../../match/profile/capabilities.ts';
import { offsetBetween, type Point } from '../../seat/directions.ts';
import { type KnownMap, observationFrame, type Size, tileUnder } from '../../seat/picture-frame.ts';
import type { Locate } from '../../seat/text/index.ts';
import { CallFailure } from './provider/failure.ts';

/** How places are written for a model, and read back from it. Absolute coordinates need none. */
export interface LocationCodec {
  locate: Locate;
  /** An action or a lookup with its place, if it names one, as the x and y of a tile. */
  toTile(fields: JsonObject): JsonObject;
}

const LETTERS = 26;

/** Marks name tiles as a spreadsheet names cells, so one in a note still holds on a later turn or after a restart. */
export function markOf({ x, y }: Point): string {
  const letter = (index: number): string => String.fromCharCode(65 + index);
  return `${x >= LETTERS ? letter(Math.floor(x / LETTERS) - 1) : ''}${letter(x % LETTERS)}${y}`;
}

const MARKS: LocationCodec = {
  locate: markOf,
  toTile({ mark, ...fields }) {
    if (mark === undefined && !('x' in fields || 'y' in fields)) return fields;
    const [, letters, row] =
      /^([A-Z]{1,2})(\d{1,3})$/.exec(typeof mark === 'string' ? mark.trim().toUpperCase() : '') ?? [];
    if (!letters) throw new CallFailure('parseFailure', 'name a tile by its mark, such as "mark":"K7", not by x and y');
    const column = [...letters].reduce((sum, letter) => sum * LETTERS + letter.charCodeAt(0) - 64, 0);
    return { ...fields, x: column - 1, y: Number(row) };
  },
};

/** The grid runs on past the picture's edges, since units walk out of it within a turn. */
function normalised(map: KnownMap, size: Size, scale: number): LocationCodec {
  const frame = observationFrame(map, size);
  const { first, origin, tile, columns } = frame;
  const half = Math.floor((columns - 1) / 2);
  const middle = { x: first.x + half, y: first.y };
  const decimals = Math.max(0, Math.ceil(Math.log10((2 * Math.max(size.width, size.height)) / (scale * tile))));
  const scaled = (pixel: number, extent: number): number => Number(((pixel / extent) * scale).toFixed(decimals));
  return {
    locate(point) {
      const { x, y } = offsetBetween(middle, point, map.width);
      return `${scaled(origin.x + (half + x + 0.5) * tile, size.width)},${scaled(origin.y + (y + 0.5) * tile, size.height)}`;
    },
    toTile(fields) {
      const { x, y } = fields;
      if (x === undefined && y === undefined) return fields;
      if (typeof x !== 'number' || typeof y !== 'number') {
        throw new CallFailure('parseFailure', 'x and y must both be numbers');
      }
      return { ...fields, ...tileUnder(frame, { x: (x / scale) * size.width, y: (y / scale) * size.height }) };
    },
  };
}

export function locationCodecFor(
  { locations, imageSize, coordinateScale }: Capabilities,
  map: KnownMap,
): LocationCodec | undefined {
  if (locations === 'set-of-marks') return MARKS;
  return imageSize && coordinateScale ? normalised(map, imageSize, coordinateScale) : undefined;
}
