import { type ShippedSuiteName, type SuiteSpec, suiteSchema } from '../schema.ts';

// The lowest seeds of each scenario whose worlds pass `areFair`.
const SHORT_SEEDS = [59, 60, 94, 101, 126];
const ARENA_SEEDS = [21, 30, 32, 59, 61, 71, 88, 98, 103, 113, 114, 126, 139, 144, 145, 146, 147, 151, 153, 160];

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
