// SIGKILL for engines, barriers, the API and drivers, over many matches. FAULT_SEED repeats a run's choices.
import { randomInt } from 'node:crypto';
import { faultRun } from '../faults/fault-run.ts';

export default async function faults() {
  const seed = Number(process.env.FAULT_SEED ?? randomInt(1, 1e9));
  const run = await faultRun({ seed, kills: 100, atOnce: 2, turns: 30, movesBetweenKills: 25 });
  for (const fault of run.faults) console.error(fault);
  return [
    { name: `processes killed, with seed ${seed}`, value: run.killed.length, unit: '', target: { atLeast: 100 } },
    { name: 'matches played', value: run.matches, unit: '' },
    { name: 'recoveries after a crash', value: run.recoveries, unit: '' },
    { name: 'acknowledged moves checked', value: run.moves, unit: '' },
    { name: 'matches lost, altered or not verified', value: run.faults.length, unit: '', target: { atMost: 0 } },
    { name: 'temporary folders left behind', value: run.litter.length, unit: '', target: { atMost: 0 } },
  ];
}
