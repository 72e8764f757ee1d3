import { expect, test } from 'vitest';
import { fuzzMatch } from './fuzz.ts';
import { FUZZED_TYPES } from './fuzz-actions.ts';
import { crowdedWorld } from './fuzz-worlds.ts';

test.each(['live', 'sealed'])(
  '%s: no random action crashes the engine or the barrier, and the match verifies',
  async (turnMode) => {
    const { faults, taken } = await fuzzMatch({ world: crowdedWorld, seed: 1, turns: 3, turnMode, movesPerTurn: 4 });
    expect(faults).toEqual([]);
    // Refusals alone would prove nothing.
    expect(taken.size).toBeGreaterThan(FUZZED_TYPES.length / 2);
  },
);
