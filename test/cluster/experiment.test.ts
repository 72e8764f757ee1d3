// The survival tests run meanwhile, and take down the operator, the API and the API server. So every call is retried.
import { readFile } from 'node:fs/promises';
import { expect, test, vi } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { MatchArchive } from '../../experiments/archive.ts';
import { SHIPPED_SUITES } from '../../experiments/planning/shipped-suites.ts';
import { connectApi } from './support/api.ts';
import { apply, DATA, IMAGE, kubectl, listed, resource, statusOf } from './support/cluster.ts';

const LONG = { timeout: 7 * 60_000 };
const ofPlayers = (kind) => listed(kind, 'app.kubernetes.io/component=player');
const persistently = (call) => vi.waitFor(call, { timeout: 120_000, interval: 500 });

test('an Experiment ranks scripted above random and idle, though Redis and a service die half-way', async () => {
  const documents = parseAllDocuments(await readFile('examples/experiment.yaml', 'utf8'));
  const [example, ...players] = documents.map((document) => document.toJS());
  const { roster, parallelism } = example.spec;
  const suite = { ...SHIPPED_SUITES.smoke, name: 'quick', turns: 15 };
  const applyFile = () => persistently(() => apply([...players, { ...example, spec: { roster, parallelism, suite } }]));
  await applyFile();
  const status = () => statusOf(example.metadata.name, 'Experiment');

  await expect.poll(async () => (await status()).finished, LONG).toBeGreaterThanOrEqual(10);
  await persistently(async () => {
    const services = (await ofPlayers('Pod')).map(({ metadata }) => metadata);
    expect(new Set(services.map(({ namespace }) => namespace)).size).toBe(roster.length);
    await kubectl('delete', 'pod', '--selector', 'app.kubernetes.io/component=redis', '--now');
    await kubectl('delete', 'pod', '--namespace', services[0].namespace, services[0].name, '--now');
  });

  await expect.poll(status, LONG).toMatchObject({ phase: 'Finished', planned: 30, finished: 30, voided: 0 });
  const played = await new MatchArchive(DATA).matches();
  expect(played.map(({ scoreboard }) => scoreboard.turn)).toEqual(Array(30).fill(suite.turns));

  const [board] = await persistently(async () => (await (await connectApi()).call('GET', '/bench/ratings')).body);
  const [scripted, ...weaker] = roster.map((name) => board.entries.find(({ label }) => label === name));
  for (const { interval } of weaker) expect(scripted.interval[0]).toBeGreaterThan(interval[1]);
  await expect.poll(() => ofPlayers('Namespace'), { message: 'idle Players keep no service' }).toEqual([]);

  await persistently(() => kubectl('delete', 'experiment', example.metadata.name, '--ignore-not-found'));
  await applyFile();
  await expect.poll(status).toMatchObject({ phase: 'Finished', finished: 30 });
  expect(await new MatchArchive(DATA).matches(), 'the same file plays nothing again').toHaveLength(30);
});

test('a Player that is an image plays, and an edited Experiment keeps its results or waits for a yes', async () => {
  const agent = {
    image: IMAGE,
    command: ['meerkat', 'drive', '--policy', 'idle'],
    capabilities: { playerName: 'boxed' },
  };
  const applyWith = (suite, more = {}) => {
    const whole = { name: 'grown', scenario: 'arena-short', turns: 1, pairing: 'no_expert', ...suite };
    const spec = { suite: whole, roster: ['boxed'], parallelism: 3, ...more };
    return persistently(() => apply([resource('Player', 'boxed', agent), resource('Experiment', 'grown', spec)]));
  };
  const status = () => statusOf('grown', 'Experiment');
  const played = async () =>
    (await new MatchArchive(DATA).matches()).filter(({ manifest }) => manifest.experiment === 'grown');

  await applyWith({ seeds: [7] });
  await expect.poll(status, LONG).toMatchObject({ phase: 'Finished', finished: 6, voided: 0 });
  for (const { manifest, scoreboard } of await played()) {
    const seat = manifest.seats.find(({ players }) => players);
    expect(seat).toMatchObject({ isolation: 'namespace', players: { defuser: { driver: 'agent', image: IMAGE } } });
    expect(scoreboard.rank.filter(({ dnf }) => dnf)).toEqual([]);
  }

  await applyWith({ seeds: [3, 7] }, { paused: true });
  await expect.poll(status, LONG).toMatchObject({ phase: 'Paused', planned: 12, finished: 6 });
  await applyWith({ seeds: [7], turns: 2 });
  await expect
    .poll(status, LONG)
    .toMatchObject({ phase: 'Invalid', message: expect.stringContaining('6 paid matches') });
  const [confirmEdit] = /edit-\w{8}/.exec((await status()).message);
  await applyWith({ seeds: [7], turns: 2 }, { paused: true, confirmEdit });
  await expect.poll(status, LONG).toMatchObject({ phase: 'Paused', planned: 6, finished: 0 });
  expect(await played()).toHaveLength(6);
  await persistently(() => kubectl('delete', 'experiment', 'grown', '--ignore-not-found'));
});
