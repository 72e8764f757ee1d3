// A barrier's memory over 1,200 turns. The seats talk and give orders but build nothing, so the world keeps its size.
import { SEATS } from '../../core/seats.ts';
import { SeatClient } from '../../drivers/seat-client.ts';
import { END_TURN, startMatch } from '../support/barrier.ts';
import { megabytesOf } from '../support/processes.ts';
import { median } from './measure.ts';

const TURNS = 1200;
/** Memory rises and falls with each collection, so it is taken over this many turns. The first of them warm up. */
const WINDOW = 200;

async function playTurn(client) {
  const { turn, units, cities } = await client.observe({ wait: 60 });
  const text = `turn ${turn} `.padEnd(400, '.');
  const orders = [
    ...units.map(({ id, can }) => ({
      type: cities.length === 0 && can.includes('found_city') ? 'found_city' : 'sentry',
      unit: id,
    })),
    ...cities.map(({ id }) => ({ type: 'set_production', city: id, item: 'Coinage' })),
  ];
  await client.move({ actions: [...orders, { type: 'say', text }, { type: 'note', text }, END_TURN] });
}

export default async function longMatch() {
  await using match = await startMatch({ turns: TURNS + 1 });
  const clients = SEATS.map((seat) => new SeatClient({ url: match.url, token: match.tokens[seat] }));
  const megabytes = [];
  while (megabytes.length < TURNS) {
    await Promise.all(clients.map(playTurn));
    megabytes.push(megabytesOf(match.process));
  }
  const { turn } = await match.until((now) => now.done || now.turn > TURNS);
  if (turn !== TURNS + 1) throw new Error(`the match ended on turn ${turn}`);
  const [early, late] = [median(megabytes.slice(WINDOW, 2 * WINDOW)), median(megabytes.slice(-WINDOW))];

  await match.kill();
  await match.start();
  const recovered = megabytesOf(match.process, 'VmHWM');
  return [
    { name: `a barrier, on turns ${WINDOW} to ${2 * WINDOW}`, value: early, unit: 'MB' },
    { name: `on turns ${TURNS - WINDOW} to ${TURNS}`, value: late, unit: 'MB' },
    { name: '  against the earlier turns', value: late / early, unit: 'x', target: { atMost: 1.15 } },
    { name: `at its peak, recovering all ${TURNS} turns`, value: recovered, unit: 'MB' },
  ];
}
