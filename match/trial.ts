import * as z from 'zod';

/** A match's place in an experiment. It tells nothing of the seed. */
export const trialSchema = z.strictObject({
  planned: z.string().max(64).describe('The key of the planned match.'),
  attempt: z.int().min(1).describe('Above 1 for the replay of a void match.'),
  suite: z.strictObject({ name: z.string().max(63), revision: z.int(), digest: z.string().max(64) }),
});
export type Trial = z.output<typeof trialSchema>;
