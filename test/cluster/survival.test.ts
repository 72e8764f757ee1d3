// One match lives through every mishap in turn. Each test leaves a note in it, and plays a turn.
import { expect, test } from 'vitest';
import { connectApi, inApiPod } from './support/api.ts';
import {
  apply,
  component,
  kube,
  kubectl,
  matchPod,
  NAMESPACE,
  ofMatch,
  resource,
  run,
  seatSecret,
  statusOf,
} from './support/cluster.ts';
import { install } from './support/install.ts';

let api;
let id;
let seat;
const notes = [];

test('a match starts, with one seat played from here and one by a pod', async () => {
  api = await connectApi();
  const seats = [{ challenger: 'tester' }, { challenger: 'scripted', driver: { policy: 'scripted' } }];
  await apply(resource('Match', 'survivor', { scenario: 'arena-short', turns: 12, seats, render: false }));
  await expect.poll(() => statusOf('survivor')).toMatchObject({ phase: 'Running' });
  id = (await statusOf('survivor')).id;
  await expect.poll(() => seatSecret(id, 0)).toBeDefined();
  seat = api.seat((await seatSecret(id, 0)).MEERKAT_TOKEN);
});

/** The note is acknowledged before the mishap, and the turn ends after it. */
async function survives(mishap) {
  const { turn } = await seat.observe();
  notes.push(`turn ${turn}`);
  await seat.move({ actions: [{ type: 'note', text: notes.at(-1) }] });
  await mishap();
  await seat.move({ turn, actions: [{ type: 'end_turn' }] });
  await expect.poll(() => statusOf('survivor')).toMatchObject({ phase: 'Running', turn: turn + 1 });
  expect((await seat.observe()).notes.map(({ text }) => text)).toEqual(notes);
}

const deleteMatchPod = () => kubectl('delete', 'pod', `match-${id}`);

/** SIGKILL to the program in one container: the one child of its process 1. */
async function kill({ metadata: { name, namespace } }, container) {
  const restarts = async () =>
    (await kube.get('Pod', { name, namespace })).status.containerStatuses.find((one) => one.name === container)
      .restartCount;
  const before = await restarts();
  const script = 'kill -KILL $(cat /proc/1/task/1/children)';
  // The container may take the shell with it.
  await kubectl('exec', '--namespace', namespace, name, '-c', container, '--', 'sh', '-c', script).catch(() => {});
  await expect.poll(restarts).toBeGreaterThan(before);
}

test('its pod is deleted', () => survives(deleteMatchPod));

test("the barrier's container is killed", () => survives(async () => kill(await matchPod(id), 'barrier')));

test("the engine's container and the driver's are killed", () =>
  survives(async () => {
    const driver = await kube.get('Pod', { namespace: `meerkat-${id}-1-defuser`, name: 'driver' });
    await Promise.all([kill(await matchPod(id), 'freeciv'), kill(driver, 'driver')]);
  }));

test("its pod and its driver's are deleted while the operator is down", () =>
  survives(async () => {
    await kubectl('scale', 'deploy/meerkat-operator', '--replicas=0');
    await expect.poll(() => component('operator')).toEqual([]);
    expect((await seat.observe()).turnOpen).toBe(true);
    await Promise.all([deleteMatchPod(), kubectl('delete', 'pod', 'driver', '--namespace', `meerkat-${id}-1-defuser`)]);
    await expect.poll(async () => (await api.call('GET', `/bench/matches/${id}`)).body.phase).toBe('Recovering');
    await kubectl('scale', 'deploy/meerkat-operator', '--replicas=1');
  }));

test('the operator and both replicas of the API are killed', () =>
  survives(async () => {
    const pods = [...(await component('operator')), ...(await component('api'))];
    expect(pods).toHaveLength(3);
    await Promise.all(pods.map((pod) => kill(pod, pod.spec.containers[0].name)));
  }));

test('the API server restarts, and the watches come back', () =>
  survives(async () => {
    await run('test/cluster/cluster.sh', ['restart', 'kube-apiserver']);
    await deleteMatchPod();
  }));

test('helm upgrade touches none of its pods, and every token stays valid', () =>
  survives(async () => {
    const pods = async () =>
      (await ofMatch('Pod', id)).map(({ metadata, status }) => [metadata.uid, status.containerStatuses]);
    const before = await pods();
    await install('image=localhost/meerkat:renderer', 'operator.replicas=2');
    await expect.poll(() => component('api')).toHaveLength(2);
    expect(await pods()).toEqual(before);
    expect((await api.harness('GET', '/bench/matches')).status).toBe(200);
  }));

test('a standby operator takes over', () =>
  survives(async () => {
    const leader = async () =>
      (await kube.get('Lease', { namespace: NAMESPACE, name: 'meerkat-operator' })).spec.holderIdentity;
    const operators = async () => (await component('operator')).map(({ metadata }) => metadata.name);
    await expect.poll(operators).toHaveLength(2);
    await expect.poll(async () => (await operators()).includes(await leader())).toBe(true);
    const first = await leader();
    const standby = (await operators()).find((name) => name !== first);
    expect(await kubectl('logs', standby)).not.toContain('leading');
    // The leader gets no replacement, so only the standby can bring the match's pod back.
    await kubectl('annotate', 'pod', first, 'controller.kubernetes.io/pod-deletion-cost=-1');
    await kubectl('scale', 'deploy/meerkat-operator', '--replicas=1');
    await expect.poll(operators).toEqual([standby]);
    await expect.poll(leader).toBe(standby);
    await deleteMatchPod();
  }));

test('it finishes with no DNF and passes verify', async () => {
  await api.play((await seatSecret(id, 0)).MEERKAT_TOKEN, 'idle');
  await expect.poll(() => statusOf('survivor')).toMatchObject({ phase: 'Finished', turn: 12 });
  expect((await statusOf('survivor')).rank.filter((row) => row.dnf)).toEqual([]);
  await inApiPod('verify', `/data/matches/${id}`);
});
