// A scripted arena-short over HTTP, as a harness plays it, against Freeciv alone on the same seeds.
import { BUILT_IN_SCENARIOS } from '../../match/scenario.ts';
import { SEATS } from '../../seat/seats.ts';
import { descendants, megabytesOf } from '../support/processes.ts';
import { startServer } from '../support/server.ts';
import { bareAutogame, bareStart } from './bare-engine.ts';
import { median, timed } from './measure.ts';

const SEEDS = [101, 102, 103, 104, 105];
const scenario = BUILT_IN_SCENARIOS.find(({ id }) => id === 'arena-short');

async function playMatch(server, seed) {
  const created = await timed(() => server.create({ seed, challengers: SEATS.map(() => 'scripted') }));
  const { match, seats } = created.value;
  const processes = descendants(server.pid);
  let megabytes = 0;
  const sampler = setInterval(() => {
    try {
      megabytes = processes.reduce((sum, each) => sum + megabytesOf(each, 'VmHWM'), 0);
    } catch {
      // The match has ended.
    }
  }, 50);
  const played = await timed(async () => {
    const drivers = Promise.all(seats.map(({ token }) => server.drive(token)));
    return { drivers, scoreboard: await server.untilDone(match) };
  });
  clearInterval(sampler);
  await played.value.drivers;
  await server.harness('DELETE', `/bench/matches/${match}`);
  const { phase, rank } = played.value.scoreboard;
  if (phase !== 'Finished' || rank.some(({ dnf }) => dnf)) throw new Error(`seed ${seed} was not played out`);
  return { totalMs: created.ms + played.ms, megabytes };
}

/** Many rounds, since each is over in a moment. */
async function timeCreating(server) {
  const rounds = [];
  for (let seed = 201; seed <= 225; seed++) {
    const bareMs = await bareStart(scenario, seed);
    const { value, ms } = await timed(() => server.create({ seed, challengers: [...'abcdef'] }));
    await server.harness('DELETE', `/bench/matches/${value.match}`);
    rounds.push({ bareMs, ms });
  }
  return { bareMs: median(rounds.map(({ bareMs }) => bareMs)), ms: median(rounds.map(({ ms }) => ms)) };
}

export default async () => {
  const server = await startServer({ render: false });
  const runs = [];
  for (const seed of SEEDS)
    runs.push({ autogameMs: await bareAutogame(scenario, seed), ...(await playMatch(server, seed)) });
  const creating = await timeCreating(server);
  await server.stop();

  const typical = (of) => median(runs.map(of));
  return [
    { name: 'bare autogame', value: typical((run) => run.autogameMs), unit: 'ms' },
    { name: 'create to done, with six driver processes', value: typical((run) => run.totalMs), unit: 'ms' },
    {
      name: '  against the autogame',
      value: typical((run) => run.totalMs / run.autogameMs),
      unit: 'x',
      target: { atMost: 2 },
    },
    { name: "the engine's own time to turn 1", value: creating.bareMs, unit: 'ms' },
    { name: 'POST /bench/matches', value: creating.ms, unit: 'ms' },
    {
      name: '  against the engine',
      value: creating.ms / creating.bareMs,
      unit: 'x',
    },
    {
      name: 'peak memory, engine and barrier',
      value: Math.max(...runs.map((run) => run.megabytes)),
      unit: 'MB',
      target: { atMost: 250 },
    },
  ];
};
