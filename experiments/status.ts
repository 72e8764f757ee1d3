import * as z from 'zod';

const EXPERIMENT_PHASES = ['Waiting', 'Running', 'Paused', 'Capped', 'Invalid', 'Finished'] as const;
export type ExperimentPhase = (typeof EXPERIMENT_PHASES)[number];

export const experimentStatusSchema = z.object({
  phase: z.enum(EXPERIMENT_PHASES),
  message: z.string(),
  suiteDigest: z.string().optional(),
  planned: z.int(),
  finished: z.int().describe('Planned matches that have a result.'),
  running: z.int(),
  parked: z.int().optional().describe('Matches that wait for a provider, and take no place meanwhile.'),
  voided: z.int().describe('Attempts that gave no result.'),
  abandoned: z.int().describe('Planned matches whose every attempt was void.'),
  spentUsd: z.number(),
  forecastUsd: z.number().optional().describe('What all its matches are expected to have cost, once done.'),
  waitingFor: z.array(z.string()).describe('Player names with too few services.'),
  servicesNeeded: z.array(z.object({ player: z.string(), count: z.int() })).describe('To reach the parallelism.'),
});
export type ExperimentStatus = z.output<typeof experimentStatusSchema>;
