// One match with a short deadline lives through drains and a lost node, on both kinds of storage.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { readJournal } from '../../engine-image/barrier/journal.ts';
import { connectApi, inApiPod } from './support/api.ts';
import {
  apply,
  component,
  directoryOf,
  driverPod,
  kubectl,
  matchPod,
  NAMESPACE,
  NODES,
  reasonOf,
  resource,
  run,
  seatSecret,
  statusOf,
} from './support/cluster.ts';
import { install, volume } from './support/install.ts';

/** Half the time that this cluster takes to notice a silent node. */
const DEADLINE_SECONDS = 12;
const END_TURN = { actions: [{ type: 'end_turn' }] };

let id;
let token;
let keepAlive;

/** Straight to the barrier, since the API is drained too. Undefined while it is away. */
async function post(match, bearer, move) {
  const { podIP } = (await matchPod(match))?.status ?? {};
  const request = { method: 'POST', body: JSON.stringify(move), signal: AbortSignal.timeout(5000) };
  const headers = { authorization: `Bearer ${bearer}` };
  return podIP && fetch(`http://${podIP}:8080/move`, { ...request, headers }).catch(() => undefined);
}

async function playsOn() {
  const { turn } = await statusOf('nomad');
  await expect.poll(async () => (await post(id, token, { ...END_TURN, turn }))?.status).toBeOneOf([200, 412]);
  await expect.poll(() => statusOf('nomad')).toMatchObject({ phase: 'Running', turn: turn + 1, paused: false });
  // The pod has played the new turn.
  await expect.poll(() => statusOf('nomad')).toMatchObject({ seatsPending: ['Agent0'] });
}

const drain = (node) => kubectl('drain', node);
const uncordon = (node) => kubectl('uncordon', node);
const link = (state) => run('test/cluster/cluster.sh', ['link', state]);
const nodeOf = async (pod) => (await pod)?.spec.nodeName;
const nodesInUse = () => Promise.all([nodeOf(matchPod(id)), nodeOf(driverPod(id, 1))]);

async function startMatch(name, spec) {
  await apply(resource('Match', name, { scenario: 'arena-short', render: false, ...spec }));
  await expect.poll(() => reasonOf(name)).toBe('Running');
  const { id } = await statusOf(name);
  return { id, token: (await seatSecret(id, 0)).MEERKAT_TOKEN };
}

// The second node has only the slim image, and an earlier test upgrades to the other.
beforeAll(() => install());
afterAll(() => clearInterval(keepAlive));

test("on the default storage, the volume's node is drained, and the match waits for it", async () => {
  const seats = [{ challenger: 'tester' }, { challenger: 'scripted', driver: { policy: 'scripted' } }];
  ({ id, token } = await startMatch('nomad', { turns: 10, turnDeadlineSeconds: DEADLINE_SECONDS, seats }));
  keepAlive = setInterval(() => post(id, token, { actions: [] }).catch(() => {}), 2000);
  await uncordon(NODES.second);
  await drain(NODES.first);
  expect((await component('operator')).map(({ spec }) => spec.nodeName)).toEqual([undefined]);
  // Only the driver may go to the second node.
  await kubectl('taint', 'node', NODES.first, 'test=avoid:PreferNoSchedule');
  await uncordon(NODES.first);
  await playsOn();
  expect(await nodesInUse()).toEqual([NODES.first, NODES.second]);
});

test("the driver's node is drained, and it moves", async () => {
  await drain(NODES.second);
  await playsOn();
  expect(await nodesInUse()).toEqual([NODES.first, NODES.first]);
});

test('on shared storage, each node is drained in turn, and the match moves', async () => {
  const spec = { accessModes: ['ReadWriteMany'], resources: { requests: { storage: '50Gi' } } };
  await apply([
    volume('shared', 'ReadWriteMany', Object.values(NODES)),
    { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name: 'shared', namespace: NAMESPACE }, spec },
  ]);
  await install('storage.accessMode=ReadWriteMany', 'storage.existingClaim=shared');
  for (const [from, to] of [Object.values(NODES), Object.values(NODES).reverse()]) {
    await uncordon(to);
    await drain(from);
    await playsOn();
    expect(await nodesInUse()).toEqual([to, to]);
  }
});

test("a node is cut off, with the match's driver and another match's barrier still running on it", async () => {
  await uncordon(NODES.second);
  await kubectl('delete', 'pod', 'driver', '--namespace', `meerkat-${id}-1-defuser`);
  const other = await startMatch('stranded', { turns: 2, seats: [{ challenger: 'tester' }] });
  await post(other.id, other.token, { actions: [{ type: 'note', text: 'before the cut' }] });
  await playsOn();
  expect([...(await nodesInUse()), await nodeOf(matchPod(other.id))]).toEqual([
    NODES.first,
    NODES.second,
    NODES.second,
  ]);
  const lostToken = (await seatSecret(id, 1)).MEERKAT_TOKEN;

  await link('down');
  try {
    const playing = playsOn();
    const api = await connectApi();
    const clocks = async () => (await api.call('GET', `/bench/matches/${id}`)).body.waiting;
    await expect.poll(clocks).toContainEqual(expect.objectContaining({ seat: 1, deadlineSeconds: 0 }));
    await expect.poll(() => reasonOf('nomad')).toBe('NodeSilent');
    await playing;
    expect(await nodesInUse()).toEqual([NODES.first, NODES.first]);
    expect((await post(id, lostToken, END_TURN)).status).toBe(401);

    // The old barrier still has the volume, and its lock.
    expect((await api.seat(other.token).observe()).notes).toMatchObject([{ text: 'before the cut' }]);
    expect(await nodeOf(matchPod(other.id))).toBe(NODES.first);
    await expect(run('flock', ['--nonblock', directoryOf(other.id).lockPath(), 'true'])).rejects.toThrow();
  } finally {
    await kubectl('cordon', NODES.second);
    await link('up');
  }
  // As the node comes back, the old barrier is stopped, and tries to journal that.
  await expect.poll(() => run('flock', ['--nonblock', directoryOf(other.id).lockPath(), 'true'])).toBe('');
  await (await connectApi()).play(other.token, 'idle');
  await expect.poll(() => statusOf('stranded')).toMatchObject({ phase: 'Finished' });
  expect((await readJournal(directoryOf(other.id))).entries.filter(({ type }) => type === 'stop')).toEqual([]);
  await inApiPod('verify', `/data/matches/${other.id}`);
});

test('it finishes with no DNF and passes verify', async () => {
  await (await connectApi()).play(token, 'idle');
  await expect.poll(() => statusOf('nomad')).toMatchObject({ phase: 'Finished', turn: 10 });
  expect((await statusOf('nomad')).rank.filter((row) => row.dnf)).toEqual([]);
  await inApiPod('verify', `/data/matches/${id}`);
});
