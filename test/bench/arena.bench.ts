// A scripted arena, held open on turn 120: who spent the CPU, how fast it answers, and what waiting costs.
import { setTimeout as delay } from 'node:timers/promises';
import { playWithPolicy } from '../../drivers/drive.ts';
import { SeatClient } from '../../seat/client.ts';
import { SEATS } from '../../seat/seats.ts';
import { cpuMsOf, descendants, megabytesOf } from '../support/processes.ts';
import { startServer } from '../support/server.ts';
import { latencies, median, quantile, timed } from './measure.ts';

const LAST_TURN = 120;
const SETTLE_MS = 30_000;
const IDLE_MS = 20_000;

/** Plays as scripted does, and stops short of its first move on the last turn. */
async function playUpToLastTurn(url, token) {
  const arrived = Symbol('arrived');
  const client = new (class extends SeatClient {
    async observe(query) {
      const observation = await super.observe(query);
      if (observation.turn === LAST_TURN) throw arrived;
      return observation;
    }
  })({ url, token });
  await playWithPolicy(client, 'scripted').catch((error) => error === arrived || Promise.reject(error));
}

/** Of a world that has not changed, so the barrier has most of the answer in hand. */
async function observeP99(server, seats, format) {
  const all = [];
  for (const { token } of seats) all.push(...(await latencies(`${server.url}/observe?format=${format}`, token, 200)));
  return quantile(all, 0.99);
}

/** Each after a move, so that the barrier builds the observation afresh. */
async function freshObserveTimes(server, seats) {
  const all = [];
  for (let round = 0; round < 34; round++) {
    const science = 50 + 10 * (round % 2);
    const body = { actions: [{ type: 'set_rates', science, tax: 100 - science, luxury: 0 }] };
    for (const { token } of seats) {
      const moved = await server.call('POST', '/move', { token, body });
      if (!moved.body.results[0].ok) throw new Error(moved.body.results[0].error);
      all.push(...(await latencies(`${server.url}/observe`, token, 1)));
    }
  }
  return all;
}

export default async () => {
  const server = await startServer({ render: false });
  const apiAtFirst = cpuMsOf(server);
  const { match, seats } = await server.create({
    scenario: 'arena',
    seed: 42,
    challengers: SEATS.map(() => 'scripted'),
  });
  const [barrier, engine] = ['barrier', 'engine'].map((role) => descendants(server.pid, role)[0]);
  const played = await timed(() => Promise.all(seats.map(({ token }) => playUpToLastTurn(server.url, token))));
  const cpu = { api: cpuMsOf(server) - apiAtFirst, barrier: cpuMsOf(barrier), engine: cpuMsOf(engine) };
  const peak = { barrier: megabytesOf(barrier, 'VmHWM'), engine: megabytesOf(engine, 'VmHWM') };

  const p99 = { json: await observeP99(server, seats, 'json'), text: await observeP99(server, seats, 'text') };
  const fresh = await freshObserveTimes(server, seats);

  // V8 tidies its heap once after a burst of work. That is a cost of the work, and not of waiting.
  await delay(SETTLE_MS);
  const spent = () => cpuMsOf(server) + cpuMsOf(barrier) + cpuMsOf(engine);
  const before = spent();
  await delay(IDLE_MS);
  const idleShare = (spent() - before) / IDLE_MS;

  await Promise.all(seats.map(({ token }) => server.drive(token)));
  const { phase, turn } = await server.untilDone(match);
  await server.stop();
  if (phase !== 'Finished' || turn !== LAST_TURN) throw new Error(`the arena ended as ${phase} on turn ${turn}`);

  return [
    { name: 'a scripted arena, to turn 120', value: played.ms / 1000, unit: 's' },
    ...Object.entries(cpu).map(([name, ms]) => ({ name: `CPU of the ${name}`, value: ms / 1000, unit: 's' })),
    {
      name: '  barrier and API against the engine',
      value: (cpu.api + cpu.barrier) / cpu.engine,
      unit: 'x',
      target: { atMost: 1 },
    },
    ...Object.entries(peak).map(([name, value]) => ({ name: `peak memory of the ${name}`, value, unit: 'MB' })),
    { name: 'observe on turn 120, p99', value: p99.json, unit: 'ms' },
    { name: '  as text', value: p99.text, unit: 'ms', target: { atMost: 10 } },
    { name: '  as JSON straight after a move, median', value: median(fresh), unit: 'ms' },
    { name: '  and its p99', value: quantile(fresh, 0.99), unit: 'ms' },
    {
      name: 'waiting on a seat: API, barrier and engine',
      value: idleShare * 100,
      unit: '% of a core',
      target: { atMost: 0.2 },
    },
  ];
};
