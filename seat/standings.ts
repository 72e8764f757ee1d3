import * as z from 'zod';

const int = z.int();

export const DNF_CAUSES = ['deadline', 'forfeit', 'outage', 'withdrawn'] as const;

export const countersSchema = z.object({
  actions: int,
  illegal: int,
  stalls: int,
  delegatedUnitTurns: int,
  unitTurns: int,
  magic: int.describe("Turns that the engine's AI played on the seat's request."),
  lottery: int,
});

/** A seat's row. The public scoreboard and every observation have the same ones, so neither tells more. */
export const standingSchema = z.object({
  rank: int.describe('0 for a DNF. Seats that tie share a rank.'),
  seat: int,
  player: z.string(),
  challenger: z.string(),
  score: int,
  cities: int,
  units: int,
  gold: int,
  alive: z.boolean(),
  elimTurn: int.optional(),
  ...countersSchema.shape,
  delegatedPct: int,
  dnf: z.boolean(),
  dnfCause: z.enum(DNF_CAUSES).optional(),
  dnfTurn: int.optional(),
});
