import * as z from 'zod';
import { conditionsSchema } from './resource.ts';

export const playerStatusSchema = z.object({
  observedGeneration: z.int(),
  fingerprint: z.string().optional(),
  namespace: z.string().optional().describe('Where its services run, while an Experiment needs them.'),
  services: z.int().describe('Running now.'),
  servicesNeeded: z.int(),
  conditions: conditionsSchema,
});
export type PlayerStatus = z.output<typeof playerStatusSchema>;
