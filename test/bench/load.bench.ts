// The load that two cores hold with observe's p99 under 100 ms: thirty arenas at once.
// This one process plays all their seats, each of which thinks for 1 to 5 s a turn.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { POLICIES } from '../../drivers/policies/index.ts';
import { SeatClient } from '../../seat/client.ts';
import { dice } from '../faults/dice.ts';
import { cpuMsOf, descendants, megabytesOf } from '../support/processes.ts';
import { startServer } from '../support/server.ts';
import { median, quantile, timed } from './measure.ts';

const MATCHES = Number(process.env.LOAD_MATCHES ?? 30);
const TURNS = Number(process.env.LOAD_TURNS ?? 40);
const CREATED_AT_ONCE = 2;
/** Matches begin at about the pace that they can be created. With 0, all the cold barriers play turn 1 together. */
const STAGGER_MS = Number(process.env.LOAD_STAGGER_MS ?? 500);

/** In MB. A page that several processes share is divided among them, so the sum is what the machine spends. */
const shareOfMemory = ({ pid }) =>
  Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))[1]) / 1024;

/** Stops short of the last turn, so that every match is still live when it is weighed. */
async function playSeat(client, thinkingMs, observeTimes) {
  while ((await client.observe({ wait: 60 })).turn <= TURNS) {
    await sleep(thinkingMs());
    for (let round = 0, open = true; open; round++) {
      const { value: observation, ms } = await timed(() => client.observe());
      observeTimes.push(ms);
      if (!observation.alive) return;
      open = (await client.move({ actions: POLICIES.scripted(observation, round) })).turnOpen;
    }
  }
}

export default async function load() {
  const server = await startServer({ render: false, env: { MEERKAT_MAX_LIVE_MATCHES: String(MATCHES) } });
  try {
    const matches = [];
    let seed = 0;
    const keepCreating = async () => {
      const order = { scenario: 'arena', turns: TURNS + 1, challengers: [...'abcdef'] };
      while (seed < MATCHES) matches.push(await server.create({ ...order, seed: ++seed }));
    };
    await Promise.all(Array.from({ length: CREATED_AT_ONCE }, keepCreating));

    const processes = [server, ...descendants(server.pid)];
    const cpuMs = () => processes.reduce((sum, child) => sum + cpuMsOf(child), 0);
    const cpuMsBefore = cpuMs();
    const { below } = dice(1);
    const observeTimes = [];
    const errors = [];
    const playing = async ({ token }, place) => {
      await sleep(place * STAGGER_MS);
      // With no patience the client retries nothing, so every error shows.
      const client = new SeatClient({ url: server.url, token, patienceSeconds: 0 });
      await playSeat(client, () => 1000 + below(4000), observeTimes).catch(async (error) => {
        errors.push(error);
        await server.call('POST', '/move', { token, body: { actions: [{ type: 'forfeit' }] } });
      });
    };
    const { ms } = await timed(() =>
      Promise.all(matches.flatMap(({ seats }, place) => seats.map((seat) => playing(seat, place)))),
    );
    for (const error of errors) console.error(error.message);

    const perMatch = (weigh) => processes.reduce((sum, child) => sum + weigh(child), 0) / MATCHES;
    const peaks = perMatch((child) => megabytesOf(child, 'VmHWM'));
    const { body: scoreboards } = await server.harness('GET', '/bench/matches');
    const lost = scoreboards.flatMap(({ rank }) => rank.filter(({ dnf }) => dnf));
    return [
      { name: `${MATCHES} matches, begun ${STAGGER_MS} ms apart, to turn ${TURNS}`, value: ms / 1000, unit: 's' },
      { name: 'cores used by the API, barriers and engines', value: (cpuMs() - cpuMsBefore) / ms, unit: '' },
      { name: 'errors', value: errors.length, unit: '', target: { atMost: 0 } },
      { name: 'seats lost', value: lost.length, unit: '', target: { atMost: 0 } },
      {
        name: "memory for a match, with its share of the API's",
        value: perMatch(shareOfMemory),
        unit: 'MB',
        target: { atMost: 220 },
      },
      { name: '  as peak RSS, which counts shared code in every process', value: peaks, unit: 'MB' },
      { name: 'observe, median', value: median(observeTimes), unit: 'ms' },
      { name: 'observe, p99', value: quantile(observeTimes, 0.99), unit: 'ms', target: { atMost: 100 } },
    ];
  } finally {
    await server.stop();
  }
}
