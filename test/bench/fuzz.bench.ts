// Random actions against the real engine. FUZZ_SEED names the first seed, and FUZZ_MATCHES how many follow.
import { randomInt } from 'node:crypto';
import { fuzzMatch } from '../faults/fuzz.ts';
import { crowdedWorld, inheritedWorld } from '../faults/fuzz-worlds.ts';

export default async function fuzz() {
  const first = Number(process.env.FUZZ_SEED ?? randomInt(1, 1e9));
  const matches = Number(process.env.FUZZ_MATCHES ?? 12);
  const total = { sent: 0, faults: 0 };
  for (let seed = first; seed < first + matches; seed++) {
    const world = seed % 4 === 0 ? inheritedWorld : crowdedWorld;
    const turnMode = seed % 3 === 0 ? 'live' : 'sealed';
    const { sent, faults } = await fuzzMatch({ world, seed, turns: 15, turnMode, movesPerTurn: 4 });
    for (const fault of faults) console.error(JSON.stringify(fault));
    total.sent += sent;
    total.faults += faults.length;
  }
  return [
    { name: `actions sent, from seed ${first}`, value: total.sent, unit: '' },
    { name: 'crashes, internal errors and failed verifications', value: total.faults, unit: '', target: { atMost: 0 } },
  ];
}
