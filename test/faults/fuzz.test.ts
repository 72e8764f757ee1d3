import { expect, test } from 'vitest';
import { fuzzMatch } from './fuzz.ts';
import { FUZZED_TYPES } from './fuzz-actions.ts';
import { crowdedWorld } from './fuzz-worlds.ts';

test('no random action crashes the engine or the barrier, and the match that they make verifies', async () => {
  const { faults, taken } = await fuzzMatch({ world: crowdedWorld, seed: 1, turns: 3, movesPerTurn: 4 });
  expect(faults).toEqual([]);
  // Refusals alone would prove nothing.
  expect(taken.size).toBeGreaterThan(FUZZED_TYPES.length / 2);
});
