// Records the position that `meerkat check` plays. Run it when the observation's text has changed:
//   bin/with-node node test/models/record-position.ts
import { writeFileSync } from 'node:fs';
import { playWithPolicy } from '../../drivers/drive.ts';
import { packagePath } from '../../lib/package.ts';
import { SeatClient, SeatOver } from '../../seat/client.ts';
import { SEATS } from '../../seat/seats.ts';
import { moveAnswerText, observationText } from '../../seat/text/index.ts';
import { ARENA, startMatch } from '../support/barrier.ts';

const TURN = 110;
const TURNS_RECALLED = 3;

await using match = await startMatch({ scenario: ARENA, seed: 4711 });
const turns = new Map();
const stop = new AbortController();

class Recorded extends SeatClient {
  override async observe(query) {
    const seen = await super.observe(query);
    if (seen.turnOpen && !turns.has(seen.turn)) turns.set(seen.turn, { seen, history: [] });
    if (seen.turn === TURN) throw new SeatOver(409, 'recorded');
    return seen;
  }

  override async move(move) {
    const answer = await super.move(move);
    turns.get(move.turn).history.push(`Your actions: ${JSON.stringify(move.actions)}`, moveAnswerText(answer));
    return answer;
  }
}

const [own, ...rivals] = SEATS.map(
  (seat) =>
    new (seat === 0 ? Recorded : SeatClient)({ url: match.url, token: match.tokens[seat], signal: stop.signal }),
);
const rivalsPlaying = Promise.allSettled(rivals.map((client) => playWithPolicy(client, 'scripted')));
await playWithPolicy(own, 'scripted');

const { seen } = turns.get(TURN);
const [{ id }] = seen.cities;
const earlier = Array.from({ length: TURNS_RECALLED }, (_, back) => {
  const { seen, history } = turns.get(TURN - 1 - back);
  return [observationText(seen, { map: false }), '# What you did', ...history].join('\n');
});
const { width, height, terrain } = seen.map;
const city = { id, text: await own.text('city', { id }) };
const position = { turn: TURN, present: observationText(seen), earlier, city, map: { width, height, terrain } };
writeFileSync(packagePath('drivers/model/check/position.json'), `${JSON.stringify(position, null, 2)}\n`);
stop.abort();
await rivalsPlaying;
