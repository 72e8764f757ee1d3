import * as z from 'zod';
import { LIMITS } from '../seat/limits.ts';
import { seatProtocolsSchema } from '../seat/protocol.ts';
import { playerRecordSchema } from '../seat/report.ts';
import { ROLES, SEAT_COUNT } from '../seat/seats.ts';
import { scenarioSchema, turnLimit } from './scenario.ts';
import { trialSchema } from './trial.ts';

export const matchIdSchema = z.string().regex(/^[0-9a-f]{16}$/, 'a match id is 16 hex digits');
export const challengerSchema = z.string().min(1).max(LIMITS.challengerLength);
/** The engine reads 0 as "draw a seed". */
export const seedSchema = z
  .int()
  .min(1)
  .max(2 ** 31 - 1);
export const deadlineSchema = z
  .number()
  .positive()
  .max(7 * 24 * 3600);

export const DEFAULT_DEADLINE_SECONDS = 1200;

export const seatOrderSchema = z.strictObject({
  challenger: challengerSchema,
  protocols: seatProtocolsSchema.prefault({}),
  isolation: z.enum(['namespace', 'process', 'external']).default('external'),
  players: z.partialRecord(z.enum(ROLES), playerRecordSchema).optional(),
});
export type SeatOrder = z.output<typeof seatOrderSchema>;

/** What a runtime is asked to play. The barrier settles what it leaves open, and stores that as the manifest. */
export const matchOrderSchema = z.strictObject({
  scenario: scenarioSchema.optional().describe("Required unless resuming, which takes the source's."),
  seats: z
    .array(seatOrderSchema)
    .max(SEAT_COUNT)
    .optional()
    .describe("Padded with anchors. A resume without it keeps the source's."),
  seed: seedSchema.optional(),
  turns: turnLimit.optional(),
  turnDeadlineSeconds: deadlineSchema.default(DEFAULT_DEADLINE_SECONDS),
  outageGraceSeconds: z
    .number()
    .min(0)
    .default(3600)
    .describe("How long, in all, each seat's reported outages may stop the clock."),
  resume: z.strictObject({ match: matchIdSchema, turn: z.int().min(1).optional() }).optional(),
  experiment: z.string().max(253).optional().describe('The experiment that this match belongs to.'),
  trial: trialSchema.optional(),
});
export type MatchOrder = z.output<typeof matchOrderSchema>;
export type MatchOrderInput = z.input<typeof matchOrderSchema>;
