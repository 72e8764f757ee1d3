import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { beforeAll, test } from 'vitest';
import { readJournal } from '../../engine-image/barrier/journal.ts';
import { matchIdOf } from '../../operator/resources/match.ts';
import { connectApi, inApiPod } from './support/api.ts';
import {
  apply,
  conditionOf,
  directoryOf,
  IMAGE,
  kube,
  kubectl,
  listed,
  matchPod,
  NAMESPACE,
  ofMatch,
  reasonOf,
  remainsOf,
  resource,
  run,
  seatSecret,
  secret,
  statusOf,
} from './support/cluster.ts';

let api;
beforeAll(async () => {
  api = await connectApi();
});

const claimsOf = (token) => JSON.parse(Buffer.from(token.split('.')[1], 'base64url'));

test.concurrent('examples/match.yaml is played by six pods in six namespaces, and leaves its data alone', async ({
  expect,
}) => {
  await kubectl('apply', '-f', 'examples/match.yaml');
  await expect.poll(() => statusOf('demo')).toBeDefined();
  const { id } = await statusOf('demo');
  const drivers = async () => (await ofMatch('Pod', id)).filter(({ metadata }) => metadata.name === 'driver');
  await expect.poll(drivers).toHaveLength(6);
  const namespaces = await ofMatch('Namespace', id);
  expect(namespaces.map(({ metadata }) => metadata.labels['pod-security.kubernetes.io/enforce'])).toEqual(
    Array(6).fill('restricted'),
  );

  await kubectl('wait', 'match/demo', '--for=condition=Finished', '--timeout=5m');
  const { phase, turn, rank, leader } = await statusOf('demo');
  expect({ phase, turn, dnf: rank.filter((row) => row.dnf) }).toEqual({ phase: 'Finished', turn: 30, dnf: [] });
  expect(leader).toMatch(/scripted|tied/);
  expect(await kubectl('get', 'match', 'demo')).toMatch(
    new RegExp(`PHASE +TURN +PENDING +LEADER.*\\ndemo +${id} +Finished +30 .*${leader}`),
  );
  expect((await directoryOf(id).manifest()).seats.map((seat) => seat.isolation)).toEqual(Array(6).fill('namespace'));

  await expect.poll(() => conditionOf('demo', 'Rendered')).toMatchObject({ status: 'True', observedGeneration: 1 });
  await expect.poll(() => remainsOf(id), { message: 'a finished match releases its pods' }).toEqual([]);
  expect(await kubectl('events', '--namespace', 'default', '--for', 'match/demo')).toMatch(
    /DriversStarting[\s\S]*Finished[\s\S]*Rendered/,
  );
  const { entries } = await readJournal(directoryOf(id));
  expect(
    entries.find(({ type }) => type === 'pause'),
    'no deadline runs while the pods start',
  ).toMatchObject({ paused: true, turn: 1 });

  await kubectl('delete', '-f', 'examples/match.yaml');
  expect(await remainsOf(id)).toEqual([]);
  expect(await api.call('GET', `/media/${id}/world.mp4`)).toMatchObject({ status: 200, type: 'video/mp4' });
  await inApiPod('verify', `/data/matches/${id}`);
});

test.concurrent('a posted match is played from outside, rendered though deleted at once, and resumed', async ({
  expect,
}) => {
  const request = { scenario: 'arena-short', turns: 4, challengers: ['$(MEERKAT_MATCH) $$ <b>', 'ünï'] };
  const post = () => api.harness('POST', '/bench/matches', request, { 'idempotency-key': 'once' });
  const [created, retried] = await Promise.all([post(), post()]);
  expect(created).toMatchObject({ status: 200, body: { turn: 1 } });
  expect(retried.body).toEqual(created.body);
  const { match: id, seats } = created.body;
  expect(seats.slice(0, 2).map(({ challenger }) => challenger)).toEqual(request.challengers);
  expect((await api.call('GET', '/observe', { bearer: seats[0].token })).body).toMatchObject({ turnOpen: true });
  expect(await ofMatch('Namespace', id)).toEqual([]);

  for (const [verb, paused] of Object.entries({ pause: true, unpause: false })) {
    await api.harness('POST', `/bench/matches/${id}/${verb}`);
    await expect.poll(async () => (await api.call('GET', `/bench/matches/${id}`)).body.paused).toBe(paused);
  }

  await Promise.all(seats.slice(0, 2).map(({ token }) => api.play(token, 'scripted')));
  expect((await api.harness('DELETE', `/bench/matches/${id}`)).status).toBe(200);
  await expect.poll(async () => (await api.call('GET', `/bench/matches/${id}`)).status).toBe(404);
  await expect.poll(() => existsSync(directoryOf(id).path('media', 'seat-P005.mp4'))).toBe(true);
  await expect.poll(() => remainsOf(id)).toEqual([]);

  const tooLate = await api.harness('POST', `/bench/matches/${id}/resume`, { turn: 99 });
  expect(tooLate.body.error).toContain('99');
  const seatsAgain = [0, 1].map((seat) => ({ challenger: `heir-${seat}`, driver: { policy: 'idle' } }));
  const spec = { resume: { match: id, turn: 3 }, turns: 5, seats: seatsAgain, render: false };
  await apply(resource('Match', 'resumed', spec));
  await expect
    .poll(() => statusOf('resumed'))
    .toMatchObject({ phase: 'Finished', turn: 5, resumedFrom: id, resumedTurn: 3 });

  await kubectl('patch', 'match/resumed', '--type=merge', '--patch', '{"spec":{"ttlSecondsAfterFinished":0}}');
  await expect.poll(() => kube.get('Match', { name: 'resumed' })).toBeUndefined();
});

test.concurrent('each role holds its own credential and no other', async ({ expect }) => {
  const own = { image: IMAGE, args: ['drive', '--policy', 'idle'], credentials: 'my-key' };
  const seats = [
    { challenger: 'mine', driver: own },
    { challenger: 'team', driver: { policy: 'idle' }, protocols: { expert: {} } },
    { challenger: 'remote' },
  ];
  await apply([
    secret('my-key', { MY_KEY: 'mine-alone' }),
    resource('Match', 'roles', { scenario: 'arena-short', seats }),
  ]);
  await expect.poll(() => statusOf('roles')).toMatchObject({ phase: 'Running', seatsPending: ['Agent2'] });
  const { id } = await statusOf('roles');

  const roles = [
    [0, 'defuser'],
    [1, 'defuser'],
    [1, 'expert'],
    [2, 'defuser'],
  ];
  const tokens = [];
  for (const [seat, role] of roles) {
    const held = await seatSecret(id, seat, role);
    expect(Object.keys(held)).toEqual(['MEERKAT_TOKEN', 'MEERKAT_URL', ...(seat === 0 ? ['MY_KEY'] : [])]);
    expect(claimsOf(held.MEERKAT_TOKEN)).toMatchObject({ match: id, seat, role });
    expect((await kube.list('Secret', { namespace: `meerkat-${id}-${seat}-${role}` })).items).toHaveLength(1);
    tokens.push(held.MEERKAT_TOKEN);
  }

  for (const seat of [0, 1]) {
    const namespace = `meerkat-${id}-${seat}-defuser`;
    const inside = await kubectl(
      'exec',
      '--namespace',
      namespace,
      'driver',
      '--',
      'cat',
      '/proc/1/environ',
      '/proc/mounts',
    );
    expect(tokens.filter((token) => inside.includes(token))).toEqual([tokens[seat]]);
    expect(inside.includes('mine-alone')).toBe(seat === 0);
    expect(inside).not.toMatch(/serviceaccount| \/data |PRIVATE KEY|gsvc1\./);
  }
  const elsewhere = JSON.stringify(await Promise.all(['Match', 'Pod', 'Event'].map((kind) => listed(kind))));
  expect([...tokens, 'mine-alone', 'PRIVATE KEY'].filter((text) => elsewhere.includes(text))).toEqual([]);

  // This cluster does not enforce NetworkPolicy, so the policies are only read back.
  const [barrierPolicy] = await ofMatch('NetworkPolicy', id);
  expect(barrierPolicy.spec.ingress[0].from[0].namespaceSelector.matchLabels).toEqual({ 'meerkat.bench/match': id });
  const driverPolicy = await kube.get('NetworkPolicy', { namespace: `meerkat-${id}-0-defuser`, name: 'driver' });
  expect(driverPolicy.spec).toMatchObject({ policyTypes: ['Ingress', 'Egress'] });
  expect(driverPolicy.spec.ingress).toBeUndefined();
  expect(driverPolicy.spec.egress[0].to[0].podSelector.matchLabels['meerkat.bench/match']).toBe(id);
  expect(driverPolicy.spec.egress[1].ports).toContainEqual({ protocol: 'UDP', port: 5353 });

  const inBarrier = (script) => kubectl('exec', `match-${id}`, '--', 'sh', '-c', script);
  expect(await inBarrier('find /data -mindepth 1 -maxdepth 2')).toBe(`/data/matches\n/data/matches/${id}`);
  await expect(inBarrier('mkdir /data/matches/another')).rejects.toThrow('Read-only file system');

  expect((await seatSecret(id, 2)).MEERKAT_URL).toBe(`http://meerkat-api.${NAMESPACE}.svc`);
  await api.seat(tokens[3]).move({ actions: [{ type: 'end_turn' }] });
  await expect.poll(() => statusOf('roles')).toMatchObject({ turn: 2 });

  await kubectl('delete', 'match', 'roles');
  await expect.poll(() => existsSync(directoryOf(id).path('media', 'world.mp4'))).toBe(true);
  await expect.poll(() => remainsOf(id)).toEqual([]);
});

test.concurrent('matches deleted at each step of their start leave nothing behind', async ({ expect }) => {
  const spec = { scenario: 'arena-short', render: false, seats: [{ challenger: 'x', driver: { policy: 'idle' } }] };
  const steps = [
    async () => true,
    async (id) => (await ofMatch('Namespace', id)).length > 0,
    async (id) => !!(await matchPod(id))?.status.podIP,
  ];
  const deleteAt = async (reached) => {
    // Under one name, which must give a new id each time.
    const id = matchIdOf(
      await kube.create(resource('Match', 'fleeting', { ...spec, seed: steps.indexOf(reached) + 1 })),
    );
    await expect.poll(() => reached(id), { interval: 20 }).toBe(true);
    await kubectl('delete', 'match', 'fleeting');
    return id;
  };
  const ids = [];
  for (const step of steps) ids.push(await deleteAt(step));
  expect(new Set(ids).size).toBe(steps.length);
  await expect.poll(async () => (await Promise.all(ids.map(remainsOf))).flat()).toEqual([]);
});

test.concurrent('the same file, applied again at any time and by any method, plays no turn twice', async ({
  expect,
}) => {
  const seats = [{ challenger: 'remote' }, { challenger: 'idle', driver: { policy: 'idle' } }];
  const file = resource('Match', 'again', {
    scenario: 'arena-short',
    turns: 3,
    seats,
    render: false,
    ttlSecondsAfterFinished: 0,
  });
  const started = async (before) => {
    await expect
      .poll(() => statusOf('again'))
      .toMatchObject({ phase: 'Running', id: expect.not.stringMatching(before) });
    const { id } = await statusOf('again');
    await expect.poll(() => seatSecret(id, 0)).toBeDefined();
    return { id, token: (await seatSecret(id, 0)).MEERKAT_TOKEN };
  };
  await apply(file);
  const first = await started('none');
  expect(await apply(file)).toContain('unchanged');
  await apply(file, '--server-side', '--field-manager=gitops');
  await api.seat(first.token).move({ actions: [{ type: 'end_turn' }] });
  await expect.poll(() => statusOf('again')).toMatchObject({ turn: 2 });

  await run('kubectl', ['replace', '--force', '-f', '-'], JSON.stringify(file));
  const second = await started(first.id);
  expect(await statusOf('again')).toMatchObject({ resumedFrom: first.id, resumedTurn: 2 });
  await api.play(second.token, 'idle');
  await expect.poll(() => kube.get('Match', { name: 'again' })).toBeUndefined();

  await apply(file);
  await expect.poll(() => reasonOf('again', 'Finished')).toBe('AlreadyPlayed');
  const { id, ...status } = await statusOf('again');
  const { rank } = await directoryOf(second.id).scoreboard();
  expect(status).toMatchObject({ phase: 'Finished', sameAs: second.id, rank });
  expect([await remainsOf(id), existsSync(directoryOf(id).root)]).toEqual([[], false]);
});

test.concurrent('a driver that hangs in a healthy pod is DNF, and its log is kept without its secrets', async ({
  expect,
}) => {
  const script = 'echo "my key is $MY_KEY, my token $MEERKAT_TOKEN" | tee /tmp/written; exec sleep 600';
  const driver = { image: IMAGE, command: ['sh', '-c', script], credentials: 'logged-key' };
  const spec = { scenario: 'arena-short', turns: 2, turnDeadlineSeconds: 5, render: false };
  await apply([
    secret('logged-key', { MY_KEY: 'sk-logged' }),
    resource('Match', 'hung', { ...spec, seats: [{ challenger: 'hung', driver }] }),
  ]);
  await expect.poll(() => statusOf('hung')).toMatchObject({ phase: 'Finished' });
  const { id, rank } = await statusOf('hung');
  expect(rank.filter(({ dnf }) => dnf)).toMatchObject([{ seat: 0, dnfCause: 'deadline' }]);
  await expect.poll(() => remainsOf(id)).toEqual([]);
  const [log] = await readdir(directoryOf(id).path('logs'));
  expect(await readFile(directoryOf(id).path('logs', log), 'utf8')).toBe('my key is [secret], my token [secret]\n');
});
