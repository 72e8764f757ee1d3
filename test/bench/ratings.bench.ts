import { rm } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { deal } from '../../experiments/planning/deal.ts';
import { numbered, storedMatch, storeMatch } from '../experiments/fixtures.ts';
import { simulate, uniform } from '../experiments/simulation.ts';
import { scratchDirectory, startServer } from '../support/server.ts';
import { latencies, timed, timedCommand } from './measure.ts';

const MATCHES = 10_000;

/** The first request for the leaderboard, and the longest that any other request waits meanwhile. */
async function overHttp(dataDirectory) {
  const server = await startServer({ dataDirectory, render: false });
  await server.harness('GET', '/bench/matches');
  let first;
  const fitting = timed(() => server.call('GET', '/bench/ratings')).then((done) => (first = done));
  const waits = [];
  while (!first) {
    waits.push(...(await latencies(`${server.url}/health`, server.token, 1)));
    await Promise.race([fitting, sleep(20)]);
  }
  await server.stop();
  if (first.value.status !== 200) throw new Error(`the ratings answered ${first.value.status}`);
  return [
    { name: '  the first GET /bench/ratings', value: first.ms / 1000, unit: 's' },
    { name: '  the slowest other request meanwhile', value: Math.max(...waits), unit: 'ms', target: { atMost: 500 } },
  ];
}

/** From match directories on disk, with ties, and with DNFs so that both ratings are fitted. */
async function rate(entries) {
  const data = await scratchDirectory();
  const random = uniform(1);
  const strengths = numbered(entries).map(() => 4 * random());
  const contests = simulate(random, strengths, deal(entries, Math.ceil(MATCHES / entries)), {
    affinity: 0.2,
    land: 0.3,
  });
  for (const { seed, played } of contests.slice(0, MATCHES)) {
    const seats = played.map(({ entry, form }) => ({
      name: `p${entry}`,
      score: Math.round(3 * form),
      dnf: random() < 0.02,
    }));
    await storeMatch(data, storedMatch(seats, { seed }));
  }
  const { seconds, output } = await timedCommand(['ratings', '--json', '--data', data]);
  const served = await overHttp(data);
  await rm(data, { recursive: true });
  const [board] = output;
  if (!board.entries.every(({ interval }) => interval)) throw new Error('an entry has no interval');
  const name = `meerkat ratings: ${board.matches} matches, ${board.entries.length} entries`;
  return [{ name, value: seconds, unit: 's', target: { atMost: 10 } }, ...served];
}

export default async () => [...(await rate(30)), ...(await rate(900))];
