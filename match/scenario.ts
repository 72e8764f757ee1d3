import * as z from 'zod';
import { LIMITS } from '../seat/limits.ts';
import { SEAT_COUNT } from '../seat/seats.ts';

export const turnLimit = z.int().min(1).max(LIMITS.turns);

export const scenarioSchema = z.strictObject({
  id: z.string().regex(/^[a-z0-9][a-z0-9-]{0,62}$/),
  name: z.string().min(1).max(200),
  ruleset: z.literal('classic').default('classic'),
  turns: turnLimit,
  seats: z.literal(SEAT_COUNT).default(SEAT_COUNT),
  mapSize: z.int().min(1).max(16).describe('Thousands of tiles.'),
  dimensions: z
    .strictObject({ width: z.int().min(16).max(128), height: z.int().min(16).max(128) })
    .optional()
    .describe('An exact size, in place of mapSize.'),
  landPct: z.int().min(15).max(85).default(50),
  aiLevel: z.enum(['novice', 'easy', 'normal', 'hard', 'cheating']).default('hard'),
  chat: z.boolean().default(true),
  aiAssist: z.boolean().default(false),
});
export type Scenario = z.output<typeof scenarioSchema>;

export const BUILT_IN_SCENARIOS: readonly Scenario[] = [
  scenarioSchema.parse({ id: 'arena', name: 'Arena — six civs, one world', turns: 120, mapSize: 4 }),
  scenarioSchema.parse({
    id: 'arena-short',
    name: 'Short arena — six civs, a small world',
    turns: 30,
    mapSize: 1,
    dimensions: { width: 32, height: 24 },
    landPct: 55,
  }),
];
