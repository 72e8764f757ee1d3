import type { Observation } from '../observation.ts';
import { absolute, type Locate, type Optional } from './words.ts';

export interface TextOptions {
  /** `full` leaves nothing out. */
  detail?: 'brief' | 'full';
  /** Writes each location, in place of `x,y`. */
  locate?: Locate;
  /** False leaves out the map, for a reader who is shown a picture. */
  map?: boolean;
}

export interface Style {
  full: boolean;
  locate: Locate;
}

export const styleOf = ({ detail, locate = absolute }: TextOptions): Style => ({ full: detail === 'full', locate });

/** Past a dozen cities, the brief form gives each a few words in place of a line. */
export const isLarge = ({ cities }: Observation): boolean => cities.length > 12;

export const leftOut = (count: number): Optional => count > 0 && `(${count} more with detail=full)`;

/** The rows for the first `limit` items, then a row that says where the rest are. */
export function firstOf<Item>(
  items: Item[],
  limit: number,
  style: Style,
  rows: (shown: Item[]) => string[],
): Optional[] {
  const shown = style.full ? items : items.slice(0, limit);
  return [...rows(shown), leftOut(items.length - shown.length)];
}
