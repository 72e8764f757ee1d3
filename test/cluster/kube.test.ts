// The operator's lease and cache by themselves, on the real API server, behind a link that the test can cut.
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { Cache } from '../../operator/kube/cache.ts';
import { KubeClient, PAGE_SIZE } from '../../operator/kube/client.ts';
import { Leadership } from '../../operator/kube/leadership.ts';
import { kube } from './support/cluster.ts';

const namespace = 'kube-test';
const log = { warn() {} };
const LEASE_SECONDS = 6;

beforeAll(() => kube.create({ kind: 'Namespace', metadata: { name: namespace } }));

async function clientWithLink() {
  const client = new KubeClient();
  const cluster = client.config.getCurrentCluster();
  const { hostname, port } = new URL(cluster.server);
  const sockets = new Set();
  let isUp = true;
  const link = createServer((socket) => {
    if (!isUp) return socket.destroy();
    sockets.add(socket);
    pipeline(socket, connect(Number(port), hostname), socket, () => {});
  }).listen(0, hostname);
  await once(link, 'listening');
  cluster.server = `https://${hostname}:${link.address().port}`;
  const cut = () => {
    isUp = false;
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(cut);
  return { client, cut, mend: () => (isUp = true) };
}

async function newLease(name) {
  await kube.create({ kind: 'Lease', metadata: { name, namespace }, spec: {} });
  return {
    read: async () => (await kube.get('Lease', { name, namespace })).spec,
    candidate: (client, identity) => new Leadership(client, { name, namespace }, identity, log, LEASE_SECONDS),
  };
}

test('a standby waits while the lease is renewed, and leads only after a cut-off leader has given up', async () => {
  const lease = await newLease('expiring');
  const { client, cut } = await clientWithLink();
  const events = [];
  await lease.candidate(client, 'first').acquire(() => events.push('first gives up'));
  const second = lease.candidate(kube, 'second');
  const taken = second.acquire(() => {}).then(() => events.push('second leads'));

  const longerThanTheLease = Date.now() + 1500 * LEASE_SECONDS;
  await expect.poll(async () => Date.parse((await lease.read()).renewTime)).toBeGreaterThan(longerThanTheLease);
  expect(events).toEqual([]);
  cut();
  await taken;
  expect(events).toEqual(['first gives up', 'second leads']);
  expect((await lease.read()).holderIdentity).toBe('second');
  await second.release();
});

test('a released lease has no holder, and only its holder can release it', async () => {
  const lease = await newLease('released');
  const first = lease.candidate(kube, 'first');
  await first.acquire(() => {});
  await lease.candidate(kube, 'second').release();
  expect((await lease.read()).holderIdentity).toBe('first');
  await first.release();
  expect(await lease.read()).toEqual({});
});

test('a cache lists every page, follows changes, and learns what happened while it was cut off', async () => {
  const named = (name) => ({ name, namespace });
  const add = (name) => kube.create({ kind: 'Secret', metadata: { ...named(name), labels: { cached: 'true' } } });
  const change = (name, value) => kube.patch('Secret', named(name), { metadata: { annotations: { value } } });
  for (let number = 0; number <= PAGE_SIZE; number++) await add(`s${number}`);
  await kube.create({ kind: 'Secret', metadata: named('unlabelled') });

  const { client, cut, mend } = await clientWithLink();
  const cache = new Cache(client, 'Secret', { namespace, labelSelector: 'cached' });
  await cache.start(log);
  expect(cache.all()).toHaveLength(PAGE_SIZE + 1);
  const heard = [];
  cache.on('change', ({ metadata }) => heard.push(metadata.name));
  const cached = (name) => cache.get(`${namespace}/${name}`);

  const older = await change('s0', 'older');
  await change('s0', 'newer');
  await kube.delete('Secret', named('s1'));
  await expect.poll(() => heard.join()).toBe('s0,s0,s1');
  cache.update(older);
  expect([cached('s0').metadata.annotations.value, cached('s1')]).toEqual(['newer', undefined]);

  heard.length = 0;
  cut();
  await Promise.all([change('s2', 'unseen'), kube.delete('Secret', named('s3')), add('late')]);
  expect(heard).toEqual([]);
  mend();
  await expect.poll(() => heard.toSorted()).toEqual(['late', 's2', 's3']);
  expect([cached('s2').metadata.annotations.value, cached('s3')]).toEqual(['unseen', undefined]);
  await change('late', 'watched again');
  await expect.poll(() => cached('late').metadata.annotations?.value).toBe('watched again');
});
