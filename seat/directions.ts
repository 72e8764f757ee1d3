/** In the engine's own order, so that an index is the direction's number on the wire. */
export const DIRECTIONS = ['NW', 'N', 'NE', 'W', 'E', 'SW', 'S', 'SE'] as const;
export type Direction = (typeof DIRECTIONS)[number];

export interface Point {
  x: number;
  y: number;
}

export const STEPS: Record<Direction, Point> = {
  NW: { x: -1, y: -1 },
  N: { x: 0, y: -1 },
  NE: { x: 1, y: -1 },
  W: { x: -1, y: 0 },
  E: { x: 1, y: 0 },
  SW: { x: -1, y: 1 },
  S: { x: 0, y: 1 },
  SE: { x: 1, y: 1 },
};

export const wrapX = (x: number, width: number): number => ((x % width) + width) % width;

/** The shorter way from one point to another on a map that wraps from east to west. */
export function offsetBetween(from: Point, to: Point, width: number): Point {
  const east = wrapX(to.x - from.x, width);
  return { x: east > width / 2 ? east - width : east, y: to.y - from.y };
}

/** Steps between two points; a diagonal is one step. */
export function stepsBetween(from: Point, to: Point, width: number): number {
  const { x, y } = offsetBetween(from, to, width);
  return Math.max(Math.abs(x), Math.abs(y));
}
