// Freeciv 3.0 crashes when its AI gets back a diplomat or a caravan whose errand the seat has interrupted.
import { expect, test } from 'vitest';
import { SEATS } from '../../core/seats.ts';
import { seatsNamed, startMatch } from '../support/barrier.ts';
import { dice } from './dice.ts';
import { crowdedWorld } from './fuzz-worlds.ts';

const envoysOf = async (match, seat) =>
  (await match.observe(seat)).units.filter(({ type }) => /Diplomat|Spy|Caravan|Freight/.test(type));

/** Every seat interrupts its envoys and leaves the turn; then the AI has a whole turn. */
async function handOver(match, exit) {
  const { turn } = await match.status();
  for (const seat of SEATS) {
    const orders = (await envoysOf(match, seat)).map(({ id }) => ({ type: 'sentry', unit: id }));
    await match.move(seat, ...orders, { type: exit });
  }
  const status = await match.until((now) => now.done || now.turn >= turn + 2);
  expect([status.error, status.recoveries]).toEqual([undefined, 0]);
}

test('the AI can take a seat again and again, and after a resume', async () => {
  await using match = await crowdedWorld(5, 6, dice(5));
  await handOver(match, 'magic');
  await handOver(match, 'magic');
  const envoys = await envoysOf(match, 0);
  expect(new Set(envoys.map(({ activity }) => activity))).toEqual(new Set(['idle']));
  await handOver(match, 'forfeit');

  // The AI held every seat in the turn that this was saved on.
  const order = { resume: { match: match.id, turn: 2 }, seats: seatsNamed(...'uvwxyz'), turns: 3 };
  await using resumed = await startMatch(order, { dataDirectory: match.dataDirectory });
  await handOver(resumed, 'forfeit');
});
