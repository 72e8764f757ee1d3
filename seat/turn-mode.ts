import * as z from 'zod';
import { SEAT_COUNT } from './seats.ts';

export const turnModeSchema = z
  .enum(['live', 'sealed'])
  .describe("live: a move takes effect at once. sealed: all seats' moves take effect when the turn closes.");
export type TurnModeName = z.output<typeof turnModeSchema>;

/** Its six rotations are a Williams square: each seat takes each place once, and directly follows each other once. */
const FIRST_ORDER = [0, 1, 5, 2, 4, 3];

/**
 * The order in which the seats' stored orders are carried out. Each even turn reverses the turn before, so every two
 * turns put each seat before each other once.
 */
export function seatOrderOn(turn: number): number[] {
  const rotation = Math.floor((turn - 1) / 2) % (SEAT_COUNT / 2);
  const order = FIRST_ORDER.map((seat) => (seat + rotation) % SEAT_COUNT);
  return turn % 2 === 1 ? order : order.reverse();
}
