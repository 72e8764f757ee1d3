import { expect, test } from 'vitest';
import { faultRun, VICTIMS } from './fault-run.ts';

test('matches come through SIGKILL of each kind of process whole, with every acknowledged move once', async () => {
  const run = await faultRun({ seed: 7, kills: 8, atOnce: 1, turns: 20, movesBetweenKills: 6 });
  expect(run.faults).toEqual([]);
  expect(new Set(run.killed)).toEqual(new Set(VICTIMS));
  expect(run.recoveries).toBeGreaterThan(0);
}, 240_000);
