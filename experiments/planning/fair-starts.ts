import type { Start } from '../../match/turn-record.ts';

/** The poorest start has at least this share of the richest one's land. */
const LEAST_LAND_SHARE = 2 / 3;

/** Whether everyone can reach everyone by land, from starts that are comparable. */
export function areFair(starts: readonly Start[]): boolean {
  const lands = starts.map(({ land }) => land);
  const continents = new Set(starts.map(({ continent }) => continent));
  return continents.size === 1 && Math.min(...lands) >= LEAST_LAND_SHARE * Math.max(...lands);
}
