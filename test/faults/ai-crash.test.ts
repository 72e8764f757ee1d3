// Freeciv 3.0 crashes when its AI gets back a diplomat or a caravan whose journey the seat has interrupted.
import { expect, test } from 'vitest';
import { SEATS } from '../../seat/seats.ts';
import { seatsNamed, startMatch } from '../support/barrier.ts';
import { dice } from './dice.ts';
import { crowdedWorld } from './fuzz-worlds.ts';

const travellersOf = async (match, seat) =>
  (await match.observe(seat)).units.filter(({ type }) => /Diplomat|Spy|Caravan|Freight/.test(type));

/** Every seat interrupts its diplomats and caravans and leaves the turn; then the AI has a whole turn. */
async function handOver(match, exit) {
  const { turn } = await match.status();
  for (const seat of SEATS) {
    const orders = (await travellersOf(match, seat)).map(({ id }) => ({ type: 'sentry', unit: id }));
    await match.move(seat, ...orders, { type: exit });
  }
  const status = await match.until((now) => now.done || now.turn >= turn + 2);
  expect([status.error, status.recoveries]).toEqual([undefined, 0]);
}

test.for(['magic', 'forfeit'])('after magic, the AI can have a seat again by %s', async (exit) => {
  await using match = await crowdedWorld(5, { turns: 5 }, dice(5));
  await handOver(match, 'magic');
  await handOver(match, exit);
  if (exit === 'forfeit') return;
  const travellers = (await Promise.all(SEATS.map((seat) => travellersOf(match, seat)))).flat();
  expect(travellers.filter(({ activity }) => activity === 'goto')).toEqual([]);

  // The AI held every seat in the turn that this was saved on.
  const order = { resume: { match: match.id, turn: 2 }, seats: seatsNamed(...'uvwxyz'), turns: 3 };
  await using resumed = await startMatch(order, { dataDirectory: match.dataDirectory });
  await handOver(resumed, 'forfeit');
});
