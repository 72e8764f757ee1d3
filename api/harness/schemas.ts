import * as z from 'zod';
import { scenarioSchema } from '../../match/scenario.ts';
import { challengerSchema, matchIdSchema, matchSettingsSchema, resumeSchema, seedSchema } from '../../match/spec.ts';
import { LIMITS } from '../../seat/limits.ts';
import { seatProtocolsSchema } from '../../seat/protocol.ts';
import { SEAT_COUNT } from '../../seat/seats.ts';

const seating = {
  challengers: z
    .array(challengerSchema)
    .max(SEAT_COUNT)
    .optional()
    .describe('A label for whoever plays each seat. The rest are labelled ai-anchor.'),
  protocols: z
    .array(seatProtocolsSchema.nullable())
    .max(SEAT_COUNT)
    .optional()
    .describe('For each seat, null (solo) or the protocols of its roles.'),
  ...matchSettingsSchema.partial().shape,
};

export const createSchema = z.strictObject({ scenario: z.string(), seed: seedSchema.optional(), ...seating });

export const resumeBodySchema = z.strictObject({ turn: resumeSchema.shape.turn, ...seating });

export const createdSchema = z.object({
  match: matchIdSchema,
  scenario: scenarioSchema,
  turn: z.int(),
  turns: z.int(),
  seats: z.array(
    z.object({
      seat: z.int(),
      player: z.string(),
      challenger: z.string(),
      token: z.string(),
      expertToken: z.string().optional(),
    }),
  ),
  resumedFrom: matchIdSchema.optional(),
  resumedTurn: z.int().optional(),
});
export type Created = z.output<typeof createdSchema>;

export const listQuerySchema = z.object({
  limit: z.coerce.number().int().min(1).max(1000).default(100),
  offset: z.coerce.number().int().min(0).default(0),
});

export const statusQuerySchema = z.object({
  wait: z.coerce
    .number()
    .min(0)
    .default(0)
    .describe(
      `Hold the request until the match is done, for at most this many seconds (cut to ${LIMITS.waitSeconds}).`,
    ),
});

export const savesSchema = z.object({
  match: matchIdSchema,
  saves: z.array(z.object({ turn: z.int(), file: z.string() })),
});

export const healthSchema = z.object({
  status: z.literal('ok'),
  matches: z.int().describe('Created and not deleted.'),
  capstr: z.string(),
  engine: z.string(),
  version: z.string(),
});
