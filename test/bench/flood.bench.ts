// How much longer one seat's observe takes while another floods the barrier, with each kind of request.
import { setTimeout as sleep } from 'node:timers/promises';
import { READS, rogueSeat, WRITES } from '../faults/rogue.ts';
import { startMatch } from '../support/barrier.ts';

const FLOOD_MS = 3000;

export default async function flood() {
  await using match = await startMatch();
  using rogue = rogueSeat(match.url, match.tokens[0]);
  const figures = [];
  for (const [name, call] of Object.entries({ ...READS, moves: WRITES['full moves'], reports: WRITES.reports })) {
    const end = performance.now() + FLOOD_MS;
    const goesOn = () => performance.now() < end;
    const flooding = rogue.flood([call], goesOn);
    const times = [];
    for (; goesOn(); await sleep(20)) {
      const start = performance.now();
      await match.observe(1);
      times.push(performance.now() - start);
    }
    await flooding;
    const value = Math.max(...times);
    figures.push({ name: `slowest observe beside a flood of ${name}`, value, unit: 'ms', target: { atMost: 500 } });
  }
  return figures;
}
