// The commands of the operations page, as they are written, on a release of their own.
import { expect, onTestFinished, test } from 'vitest';
import { example, shell } from '../docs/examples.ts';
import {
  apply,
  conditionOf,
  helm,
  kube,
  kubectl,
  NAMESPACE,
  resource,
  seatSecret,
  statusOf,
} from './support/cluster.ts';

const ENFORCE = 'pod-security.kubernetes.io/enforce';

const commands = (words, fill) => example('docs/operations.md', words, fill);
const follow = async (words, fill) => (await shell(commands(words, fill))).stdout;

test('uninstalling, and installing', async () => {
  await follow('helm uninstall');
  expect(await helm('list', '--short')).toBe('');

  await kubectl('label', 'namespace', NAMESPACE, `${ENFORCE}-`);

  // The image and the namespace are there already, and the watch would never end.
  const fill = {
    'docker ': ': ',
    'kubectl create': ':',
    'REPOSITORY:TAG': 'localhost/meerkat:renderer',
    ' --watch': '',
  };
  expect(await follow('helm install', fill)).toMatch(/^demo /m);
  await expect.poll(() => statusOf('demo')).toMatchObject({ phase: 'Finished' });
  expect((await kube.get('Namespace', { name: NAMESPACE })).metadata.labels[ENFORCE]).toBe('restricted');
});

test("a provider's key, an outside seat's token, and the API", async () => {
  await follow('create secret');
  const driver = { image: 'localhost/meerkat:slim', args: ['drive', '--policy', 'idle'], credentials: 'sol-key' };
  const seats = [{ challenger: 'sol', driver }, ...Array(4).fill({ challenger: 'remote' })];
  await apply(resource('Match', 'manual', { scenario: 'arena-short', render: false, seats }));
  await expect.poll(() => conditionOf('manual', 'Ready')).toMatchObject({ status: 'True' });
  const { id } = await statusOf('manual');
  expect(await seatSecret(id, 0)).toHaveProperty('SOL_KEY');
  const seatToken = await follow('get secret driver', { ID: id });

  const [mint, forward] = commands('port-forward').split('\n');
  const harnessToken = (await shell(mint)).stdout.trim();
  const forwarding = shell(`exec ${forward}`);
  onTestFinished(() => forwarding.child.kill() && forwarding.catch(() => {}));
  const get = async (path, token) =>
    (await fetch(`http://127.0.0.1:8080${path}`, { headers: { authorization: `Bearer ${token}` } })).json();
  await expect.poll(() => get('/bench/matches', harnessToken)).toContainEqual(expect.objectContaining({ match: id }));
  expect(await get('/observe', seatToken)).toMatchObject({ match: id, seat: 4 });
});
