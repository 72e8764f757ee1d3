import * as z from 'zod';
import { SEAT_COUNT } from '../seat/seats.ts';
import { matchIdSchema, seatOrderSchema } from './order.ts';
import { scenarioSchema } from './scenario.ts';
import { trialSchema } from './trial.ts';

/** The version of everything in a match directory. */
export const DIRECTORY_FORMAT = 1;

/** What a match is. Written once, before its first turn. */
export const manifestSchema = z.object({
  format: z.literal(DIRECTORY_FORMAT, 'this match was stored by a newer meerkat; upgrade to read it'),
  id: matchIdSchema,
  createdAt: z.iso.datetime(),
  meerkat: z.string(),
  engine: z.string(),
  scenario: scenarioSchema,
  seed: z.int().describe("A resumed match keeps its source's, so matches of one world share it."),
  turns: z.int(),
  turnDeadlineSeconds: z.number(),
  outageGraceSeconds: z.number(),
  seats: z.array(seatOrderSchema).length(SEAT_COUNT),
  settings: z.record(z.string(), z.string()).describe("The engine's settings, as sent."),
  resumedFrom: matchIdSchema.optional(),
  resumedTurn: z.int().optional(),
  experiment: z.string().optional(),
  trial: trialSchema.optional(),
});
export type Manifest = z.output<typeof manifestSchema>;
