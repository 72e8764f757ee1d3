import * as z from 'zod';
import { MODALITIES } from './profile/schema.ts';

/** A match's place in an experiment. It tells nothing of the experiment's other seeds. */
export const trialSchema = z.strictObject({
  planned: z.string().max(64).describe('The key of the planned match.'),
  attempt: z.int().min(1).describe('Above 1 for the replay of a void match.'),
  suite: z.strictObject({
    name: z.string().max(63),
    revision: z.int(),
    digest: z.string().max(64).describe("Of the suite's conditions. Without modalities, of the whole suite."),
    interfaceVersion: z.int().optional(),
    modalities: z.array(z.enum(MODALITIES)).max(MODALITIES.length).optional(),
  }),
});
export type Trial = z.output<typeof trialSchema>;
