import { type ShippedSuiteName, type SuiteSpec, suiteSchema } from '../schema.ts';

const SHORT_SEEDS = [1, 2, 3, 4, 5];
const ARENA_SEEDS = [1, 2, 3, 4, 5];

export const SHIPPED_SUITES: Record<ShippedSuiteName, SuiteSpec> = {
  smoke: suiteSchema.parse({ name: 'smoke', scenario: 'arena-short', seeds: SHORT_SEEDS, pairing: 'no_expert' }),
  solo: suiteSchema.parse({ name: 'solo', scenario: 'arena', seeds: ARENA_SEEDS, pairing: 'no_expert' }),
  teams: suiteSchema.parse({
    name: 'teams',
    scenario: 'arena',
    seeds: ARENA_SEEDS,
    pairing: 'pairwise',
    defuser: { includeManual: false },
    expert: { includeManual: true },
  }),
};
