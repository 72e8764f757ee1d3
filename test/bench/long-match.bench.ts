// A barrier's memory over 1,200 turns. The seats talk and give orders but build nothing, so the world keeps its size.

import { SeatClient } from '../../seat/client.ts';
import { SEATS } from '../../seat/seats.ts';
import { END_TURN, startMatch } from '../support/barrier.ts';
import { megabytesOf } from '../support/processes.ts';

const TURNS = 1200;
/** V8 takes some hundreds of turns to settle on how much garbage it allows, and memory is level only from then. */
const SETTLED = 600;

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
  const peakAfter = async (turns) => {
    for (let played = 0; played < turns; played++) await Promise.all(clients.map(playTurn));
    return megabytesOf(match.process, 'VmHWM');
  };
  const [early, late] = [await peakAfter(SETTLED), await peakAfter(TURNS - SETTLED)];
  const { turn } = await match.until((now) => now.done || now.turn > TURNS);
  if (turn !== TURNS + 1) throw new Error(`the match ended on turn ${turn}`);

  await match.kill();
  await match.start();
  const recovered = megabytesOf(match.process, 'VmHWM');
  return [
    { name: `a barrier's peak by turn ${SETTLED}`, value: early, unit: 'MB' },
    { name: `by turn ${TURNS}`, value: late, unit: 'MB' },
    { name: '  against the earlier peak', value: late / early, unit: 'x', target: { atMost: 1.15 } },
    { name: `at its peak, recovering all ${TURNS} turns`, value: recovered, unit: 'MB' },
  ];
}
