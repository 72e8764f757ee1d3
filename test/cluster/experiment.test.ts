import { readFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { connectApi } from './support/api.ts';
import { apply, directoryOf, kubectl, listed, statusOf } from './support/cluster.ts';

const ofPlayers = (kind) => listed(kind, 'app.kubernetes.io/component=player');

test('an Experiment ranks scripted above random and idle, though Redis and a service die half-way', async () => {
  const api = await connectApi();
  const [example, ...players] = parseAllDocuments(await readFile('examples/experiment.yaml', 'utf8')).map((document) =>
    document.toJS(),
  );
  const suite = {
    name: 'quick',
    scenario: 'arena-short',
    turns: 12,
    seeds: [11, 12, 13, 14, 15],
    pairing: 'no_expert',
  };
  await apply([...players, { ...example, spec: { roster: example.spec.roster, parallelism: 3, suite } }]);
  const status = () => statusOf(example.metadata.name, 'Experiment');

  await expect.poll(async () => (await status())?.finished ?? 0).toBeGreaterThanOrEqual(10);
  const services = await ofPlayers('Pod');
  expect(new Set(services.map(({ metadata }) => metadata.namespace)).size).toBe(3);
  await kubectl('delete', 'pod', '--selector', 'app.kubernetes.io/component=redis', '--now');
  await kubectl('delete', 'pod', '--namespace', services[0].metadata.namespace, services[0].metadata.name, '--now');

  await expect.poll(status).toMatchObject({ phase: 'Finished' });
  expect(await status()).toMatchObject({ planned: 30, finished: 30, voided: 0 });
  const [board] = (await api.call('GET', '/bench/ratings')).body;
  const [scripted, ...weaker] = example.spec.roster.map((name) => board.entries.find(({ label }) => label === name));
  expect((await directoryOf(scripted.results[0].match).scoreboard()).turn).toBe(suite.turns);
  expect(board.matches).toBe(30);
  for (const { interval } of weaker) expect(scripted.interval[0]).toBeGreaterThan(interval[1]);

  await expect.poll(() => ofPlayers('Namespace'), { message: 'idle Players keep no service' }).toEqual([]);
  await kubectl('delete', '-f', 'examples/experiment.yaml');
});
