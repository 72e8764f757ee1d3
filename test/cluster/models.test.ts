import { expect, onTestFinished, test } from 'vitest';
import { FAULTS, faultyStandIn, KEY, PRICES, startProviders } from '../support/providers/index.ts';
import {
  apply,
  conditionOf,
  directoryOf,
  kubectl,
  ofMatch,
  resource,
  seatSecret,
  secret,
  statusOf,
} from './support/cluster.ts';

/** The node, on the cluster's own network. */
const NODE_ADDRESS = '10.244.0.1';
const PROVIDERS = ['openai', 'anthropic', 'google'];
const keyName = (provider) => `${provider.toUpperCase()}_API_KEY`;

test('six model drivers, one of them a team, finish a match through every kind of provider failure', async () => {
  const faults = Object.keys(FAULTS);
  const standIn = await startProviders({ host: NODE_ADDRESS, reply: faultyStandIn(faults) });
  onTestFinished(() => standIn.close());
  const players = Array.from({ length: 7 }, (_, index) =>
    resource('Player', `model-${index}`, {
      model: { provider: PROVIDERS[index % 3], name: `model-${index}`, baseUrl: standIn.url },
      credentials: 'provider-keys',
      capabilities: { playerName: `model-${index}`, modelSettings: { timeout: 30 } },
    }),
  );
  const seats = players.slice(0, 6).map(({ metadata: { name } }) => ({ challenger: name, driver: { player: name } }));
  Object.assign(seats[0], { expertDriver: { player: 'model-6' }, protocols: { expert: {} } });
  await apply([
    secret('provider-keys', Object.fromEntries(PROVIDERS.map((provider) => [keyName(provider), KEY]))),
    ...players,
    resource('Match', 'models', { scenario: 'arena-short', turns: faults.length + 1, seats, render: false }),
  ]);

  await expect.poll(() => statusOf('models')).toMatchObject({ phase: 'Running' });
  expect(standIn.requests.filter(({ isCheck }) => isCheck)).toHaveLength(2 * players.length);
  const { id } = await statusOf('models');
  await expect.poll(() => seatSecret(id, 1)).toBeDefined();
  expect(Object.keys(await seatSecret(id, 1))).toEqual(['ANTHROPIC_API_KEY', 'MEERKAT_TOKEN', 'MEERKAT_URL']);

  await expect.poll(() => statusOf('models')).toMatchObject({ done: true });
  const { phase, rank } = await statusOf('models');
  expect(phase).toBe('Finished');
  for (const row of rank) {
    expect(row).toMatchObject({ dnf: false, reported: { defuser: { failures: { truncation: 1, refusal: 1 } } } });
    expect(row.cities).toBeGreaterThan(0);
  }
  expect(rank.find(({ seat }) => seat === 0).reported.expert.calls).toBeGreaterThan(0);
  const recorded = (await directoryOf(id).manifest()).seats[0].players;
  expect(recorded.expert.fingerprint).toBe((await statusOf('model-6', 'Player')).fingerprint);
  await kubectl('delete', 'match', 'models');
});

test('a failed check keeps a Match from starting and is paid for once, until its Player is corrected', async () => {
  const prose = { text: 'I would rather talk about the game.' };
  const answers = faultyStandIn([]);
  const standIn = await startProviders({
    host: NODE_ADDRESS,
    reply: (request) => (request.model === 'talker' ? prose : answers(request)),
  });
  onTestFinished(() => standIn.close());
  const player = (name, model) =>
    resource('Player', name, {
      model: { provider: 'openai', name: model, baseUrl: standIn.url, prices: PRICES },
      credentials: 'check-key',
      capabilities: { playerName: name },
    });
  const seats = ['sound', 'sound', 'faulty'].map((name) => ({ challenger: name, driver: { player: name } }));
  const checksOf = (name) => standIn.requests.filter(({ isCheck, model }) => isCheck && model === name).length;
  await apply([
    secret('check-key', { OPENAI_API_KEY: KEY }),
    player('sound', 'sound-1'),
    player('faulty', 'talker'),
    resource('Match', 'checked', { scenario: 'arena-short', turns: 1, seats, render: false }),
  ]);

  const message = expect.stringMatching(/^faulty cannot play: parseFailure.*took 3 calls.*\$0\.008/);
  await expect
    .poll(() => conditionOf('checked', 'Ready'))
    .toMatchObject({ status: 'False', reason: 'CheckFailed', message });
  const { id, phase } = await statusOf('checked');
  const components = async (kind) =>
    (await ofMatch(kind, id)).map(({ metadata }) => metadata.labels['app.kubernetes.io/component']);
  expect([phase, await components('Pod')]).toEqual(['Pending', ['check', 'check']]);

  await apply(player('faulty', 'mended'));
  await expect.poll(() => statusOf('checked')).toMatchObject({ phase: 'Finished' });
  expect(await conditionOf('checked', 'Checked')).toMatchObject({
    status: 'True',
    message: expect.stringContaining('sound: $0.0053'),
  });
  expect(['sound-1', 'talker', 'mended'].map(checksOf)).toEqual([2, 3, 2]);
  await expect.poll(() => components('Namespace')).toEqual([]);
  await kubectl('delete', 'match', 'checked');
});
