import { expect, onTestFinished, test } from 'vitest';
import { FAULTS, faultyStandIn, KEY, startProviders } from '../support/providers/index.ts';
import { apply, directoryOf, kubectl, resource, seatSecret, secret, statusOf } from './support/cluster.ts';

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
      capabilities: { playerName: `model-${index}`, modelSettings: { timeout: 10 } },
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
