import { rm } from 'node:fs/promises';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { areFair } from '../../experiments/planning/fair-starts.ts';
import { survey } from '../../experiments/planning/seed-search.ts';
import { SHIPPED_SUITES } from '../../experiments/planning/shipped-suites.ts';
import { BUILT_IN_SCENARIOS, scenarioSchema } from '../../match/scenario.ts';
import { meerkat, scratchDirectory } from '../support/server.ts';
import { writeDocuments } from './fixtures.ts';

const [arena] = BUILT_IN_SCENARIOS;

test('a fair world has one continent, and no start with under two thirds of the land of another', () => {
  const starts = (lands, continents = []) => lands.map((land, seat) => ({ land, continent: continents[seat] ?? 1 }));
  expect([starts([40, 60]), starts([39, 60]), starts([50, 50], [1, 2])].map(areFair)).toEqual([true, false, false]);
});

// A change to the engine's settings would move them all, so a sample shows it. The smoke suite's are checked as they are played.
test('the shipped arena seeds are fair on the engine, and a rejected one is not', async () => {
  const { seeds } = SHIPPED_SUITES.solo;
  const worlds = await Promise.all([seeds[0], seeds.at(-1), seeds[0] - 1].map((seed) => survey(arena, seed)));
  expect(worlds.map(areFair)).toEqual([true, true, false]);
});

test('the command draws a fair seed', async () => {
  const folder = await scratchDirectory();
  onTestFinished(() => rm(folder, { recursive: true }));
  const roomy = scenarioSchema.parse({ id: 'roomy', name: 'Roomy', turns: 5, mapSize: 4, landPct: 85 });
  const env = { MEERKAT_SCENARIOS_FILE: await writeDocuments(folder, [roomy]) };
  const { seeds } = parse((await meerkat(['seeds', '--scenario', 'roomy', '--count', '1'], { env })).stdout);
  expect(seeds).toHaveLength(1);
  expect(areFair(await survey(roomy, seeds[0]))).toBe(true);
});
