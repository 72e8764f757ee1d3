// What needs the installation to itself: limits on its namespace, and removing it.
import { existsSync } from 'node:fs';
import { chmod, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { SHIPPED_SUITES } from '../../experiments/planning/shipped-suites.ts';
import { matchIdOf } from '../../operator/resources/match.ts';
import { connectApi } from './support/api.ts';
import {
  apply,
  component,
  conditionOf,
  DATA,
  directoryOf,
  driverPod,
  helm,
  kube,
  kubectl,
  listed,
  matchPod,
  NAMESPACE,
  reasonOf,
  remainsOf,
  resource,
  statusOf,
} from './support/cluster.ts';
import { install } from './support/install.ts';

const inRelease = (kind, spec) => ({
  apiVersion: 'v1',
  kind,
  metadata: { name: 'limits', namespace: NAMESPACE },
  spec,
});
const quick = (name, spec = {}) => resource('Match', name, { scenario: 'arena-short', turns: 1, ...spec });
const videoOf = (id) => directoryOf(id).path('media', 'world.mp4');

let api;
let live;
let stored;
let stuck;
let rendered;

test('a quota or a LimitRange that refuses a render shows, and holds up no delete', async () => {
  await install('match.resources.requests.cpu=900', 'renderer.parallelism=1');
  await apply(quick('stuck'));
  await expect.poll(() => reasonOf('stuck')).toBe('Unschedulable');
  await apply(inRelease('ResourceQuota', { hard: { 'count/jobs.batch': '0' } }));
  await install('renderer.parallelism=1');
  await expect
    .poll(() => statusOf('stuck'), { message: 'a stuck pod takes corrected values' })
    .toMatchObject({ phase: 'Finished' });
  stuck = (await statusOf('stuck')).id;
  const blocker = () => conditionOf('stuck', 'Rendered');
  await expect
    .poll(blocker)
    .toMatchObject({ reason: 'CreateRefused', message: expect.stringContaining('exceeded quota') });

  await apply([quick('second'), inRelease('LimitRange', { limits: [{ type: 'Container', max: { memory: '1Gi' } }] })]);
  await kubectl('delete', 'resourcequota', 'limits');
  await expect
    .poll(blocker)
    .toMatchObject({ reason: 'CreateRefused', message: expect.stringContaining('maximum memory') });
  await expect.poll(() => reasonOf('second', 'Rendered')).toBe('RenderQueued');
  rendered = (await statusOf('second')).id;
  expect((await listed('Job')).map(({ spec }) => spec.template.spec.priorityClassName)).toEqual(['meerkat-render']);

  await kubectl('delete', 'match', 'stuck', 'second', '--timeout=10s');
  const [{ status }] = await component('operator');
  const metrics = await (await fetch(`http://${status.podIP}:8080/metrics`)).text();
  expect(metrics).toContain(`meerkat_render_blocked{match="${stuck}",reason="CreateRefused"} 1`);
});

test('a volume that the pods may not write shows in the conditions', async () => {
  await chmod(join(DATA, 'matches'), 0o555);
  await apply(quick('shut-out', { render: false }));
  await expect
    .poll(() => conditionOf('shut-out', 'Ready'))
    .toMatchObject({ reason: 'VolumeUnwritable', message: expect.stringContaining('fsGroup') });
  await chmod(join(DATA, 'matches'), 0o2775);
  await expect.poll(() => statusOf('shut-out')).toMatchObject({ phase: 'Finished' });
});

test('helm uninstall stops every pod and holds up no delete, and keeps the data', async () => {
  api = await connectApi();
  live = (await api.harness('POST', '/bench/matches', { scenario: 'arena-short', turns: 2, challengers: ['x'] })).body;
  const suite = { ...SHIPPED_SUITES.smoke, name: 'endless', turns: 300 };
  await apply([
    quick('driven', {
      render: false,
      seats: [{ challenger: 'idle', driver: { policy: 'idle' } }, { challenger: 'x' }],
    }),
    resource('Player', 'leaver', { policy: 'idle', capabilities: { playerName: 'leaver' } }),
    resource('Experiment', 'endless', { roster: ['leaver', 'absent'], suite, parallelism: 1 }),
  ]);
  await expect.poll(async () => driverPod((await statusOf('driven')).id, 0)).toBeDefined();
  await expect.poll(() => component('player')).not.toEqual([]);

  await helm('uninstall', 'meerkat', '--wait');
  const ours = async () =>
    (
      await Promise.all(
        ['Pod', 'Namespace', 'Service', 'Job', 'NetworkPolicy'].map((kind) =>
          listed(kind, 'app.kubernetes.io/name=meerkat'),
        ),
      )
    ).flat();
  await expect.poll(ours).toEqual([]);
  await kubectl('delete', 'match/driven', 'experiment/endless', 'player/leaver', '--timeout=10s');
  expect(existsSync(directoryOf(live.match).savePath(1))).toBe(true);
});

test('resources that version 0.1 stored keep their spec and status under these CRDs', async () => {
  stored = parseAllDocuments(await readFile('test/stored/v1alpha1.yaml', 'utf8')).map((document) => document.toJS());
  for (const { metadata, status, ...rest } of stored) {
    const created = await kube.create({ ...rest, metadata: { ...metadata, uid: undefined } });
    // The id follows from the uid, which the API server chooses.
    const kept = { ...status, ...(status.id && { id: matchIdOf(created) }) };
    const written = await kube.replace({ ...created, status: kept }, '/status');
    expect([written.spec, written.status]).toMatchObject([rest.spec, kept]);
  }
});

test('the next install goes on with live matches, those of version 0.1 too, and with queued renders', async () => {
  await kubectl('delete', 'limitrange', 'limits');
  await install('maxLiveMatches=1');
  api = await connectApi(api.token);
  expect(await api.seat(live.seats[0].token).observe()).toMatchObject({ turn: 1, turnOpen: true });
  await expect
    .poll(() => [stuck, rendered].every((id) => existsSync(videoOf(id))), { message: 'renders that were queued' })
    .toBe(true);

  const { id } = await statusOf('stored');
  const { launch } = stored.find(({ kind }) => kind === 'Match').status;
  await expect.poll(() => matchPod(id)).toBeDefined();
  const [{ image, env }] = (await matchPod(id)).spec.containers;
  expect([image, JSON.parse(env.find(({ name }) => name === 'MEERKAT_ORDER').value)]).toEqual([
    launch.image,
    launch.order,
  ]);
  expect((await kube.get('Match', { name: 'stored' })).metadata.finalizers).toBeUndefined();
  await kubectl('delete', ...stored.map(({ kind, metadata }) => `${kind}/${metadata.name}`), '--timeout=10s');
  await expect.poll(() => remainsOf(id)).toEqual([]);
});

test('past the limit, a posted match gets 429, and an applied one waits for a place', async () => {
  const names = async () => (await listed('Match')).map(({ metadata }) => metadata.name);
  const before = await names();
  expect((await api.harness('POST', '/bench/matches', { scenario: 'arena-short' })).status).toBe(429);
  expect(await names()).toEqual(before);

  await apply(quick('next', { render: false }));
  await expect.poll(() => conditionOf('next', 'Ready')).toMatchObject({ reason: 'Queued' });
  await api.play(live.seats[0].token, 'idle');
  await expect.poll(() => statusOf('next')).toMatchObject({ phase: 'Finished' });
});

test('old videos are deleted, and come back when asked for', async () => {
  await expect.poll(() => listed('Job')).toEqual([]);
  await install('storage.keepVideosDays=0');
  await expect.poll(() => existsSync(videoOf(rendered))).toBe(false);
  await expect
    .poll(() => api.call('GET', `/media/${rendered}/world.mp4`))
    .toMatchObject({ status: 200, type: 'video/mp4' });
});
