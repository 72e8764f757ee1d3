import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { Redis } from 'ioredis';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { startLocalServer } from '../../cli/local-server.ts';
import { PlayerService } from '../../drivers/player-service.ts';
import { mintPlayerCredential } from '../../experiments/credential.ts';
import { Matcher } from '../../experiments/matcher.ts';
import { forgetExperimentsExcept, isKeptSecret } from '../../experiments/record.ts';
import { ServiceRegistry } from '../../experiments/registry.ts';
import { createLogger } from '../../lib/log.ts';
import { startPrivateRedis } from '../../local/redis.ts';
import { MatchDirectory } from '../../match/directory.ts';
import { BUILT_IN_SCENARIOS } from '../../match/scenario.ts';
import { inBackground } from '../support/background.ts';
import { descendants, environmentOf } from '../support/processes.ts';
import { meerkat, scratchDirectory } from '../support/server.ts';
import { experiment, playerDocument, recordOf, writeDocuments } from './fixtures.ts';

let data, redis, server, registry, matcher, current;
const cleanUps = [];
const credentialOf = (name) => mintPlayerCredential(server.keys.issuer, name, 'external');

function newMatcher() {
  const { runtime, keys, log } = server;
  return new Matcher({
    dataDirectory: data,
    runtime,
    registry,
    matchKey: keys.match,
    scenarios: BUILT_IN_SCENARIOS,
    log,
  });
}

beforeAll(async () => {
  vi.stubEnv('MEERKAT_HEARTBEAT_SECONDS', '0.4');
  vi.stubEnv('MEERKAT_LOG_LEVEL', 'silent');
  data = await scratchDirectory();
  redis = await startPrivateRedis(randomUUID(), () => {});
  server = await startLocalServer({
    dataDirectory: data,
    host: '127.0.0.1',
    port: 0,
    render: false,
    redisUrl: redis.url,
  });
  registry = new ServiceRegistry(redis.url);
  matcher = newMatcher();
});

afterEach(async () => {
  await matcher.settled();
  await Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp()));
  for (const { id } of await server.runtime.list()) await server.runtime.stop(id);
});

afterAll(async () => {
  registry.close();
  await server.close();
  await redis.close();
  await rm(data, { recursive: true });
});

async function call(method, path, token, body = undefined) {
  const response = await fetch(server.url + path, {
    method,
    headers: { authorization: `Bearer ${token}` },
    body: JSON.stringify(body),
  });
  return { status: response.status, body: await response.json() };
}

/** A service whose roles the test plays by hand. `tokens` holds each one that it was given. */
async function offer(name) {
  const credential = await credentialOf(name);
  const stopping = new AbortController();
  const service = { tokens: [], playing: false, leaveSeat: () => {} };
  const drive = async ({ token, signal }) => {
    service.tokens.push(token);
    service.playing = true;
    await Promise.race([once(signal, 'abort'), new Promise((resolve) => (service.leaveSeat = resolve))]);
    service.playing = false;
  };
  const running = new PlayerService({
    url: server.url,
    credential: () => credential,
    player: recordOf(name),
    drive,
    log: createLogger('test'),
  }).run(stopping.signal);
  cleanUps.push(() => {
    stopping.abort();
    return running;
  });
  return service;
}

const step = async () => (await matcher.step([current])).get(current.name);
/** Steps the matcher until what `look` sees is as expected. */
const stepping = (look = (status) => status) => expect.poll(async () => look(await step()));
const roleOf = async (token) => (await call('GET', '/role', token)).body;
const scoreboardOf = async (match) => (await call('GET', `/bench/matches/${match}`, '')).body;

describe("a player's credential", () => {
  const beat = (name, token, more = {}) =>
    call('PUT', `/bench/players/${encodeURIComponent(name)}/services/${randomUUID()}`, token, {
      player: recordOf(name),
      post: null,
      busy: false,
      ...more,
    });

  test('is good for its own name alone', async () => {
    const token = (
      await meerkat(['token', '--name', 'team', '--groups', 'player:lab/sol', '--data', data])
    ).stdout.trim();
    expect(await beat('lab/sol', token)).toEqual({ status: 200, body: {} });
    expect((await beat('luna', token)).status).toBe(403);
    expect((await beat('lab/sol', token, { player: recordOf('luna') })).status).toBe(403);
    expect((await beat('lab/sol', 'nothing')).status).toBe(401);
    for (const path of ['/bench/matches', '/bench/players', '/bench/experiments'])
      expect((await call('GET', path, token)).status).toBe(403);
  });

  test('gets no token for a post that the service only claims', async () => {
    const post = { match: '0'.repeat(16), seat: 0, role: 'defuser', generation: 0 };
    expect((await beat('claimant', await credentialOf('claimant'), { post, busy: true })).body).toEqual({});
  });

  test('of another name stops the command with the reason', async () => {
    const file = await writeDocuments(data, [playerDocument('luna')], 'luna.yaml');
    const env = { MEERKAT_URL: server.url, MEERKAT_TOKEN: await credentialOf('sol') };
    expect(await meerkat(['player', '--profile', file], { env })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('"player:luna"'),
    });
  });
});

test('a self-pair waits for two services, each of which gets one role; a pause holds the match and loses nothing', async () => {
  current = experiment({
    name: 'pair',
    roster: ['twin'],
    parallelism: 1,
    suite: { pairing: 'with_self', seeds: [77] },
  });
  const pair = [await offer('twin')];
  await expect.poll(async () => (await registry.services()).some(({ player }) => player.name === 'twin')).toBe(true);
  expect(await step()).toMatchObject({
    phase: 'Waiting',
    waitingFor: ['twin'],
    servicesNeeded: [{ player: 'twin', count: 2 }],
  });
  expect(await isKeptSecret(data, { seed: 77 })).toBe(true);

  pair.push(await offer('twin'));
  await stepping(() => pair.every(({ playing }) => playing)).toBe(true);
  const roles = await Promise.all(pair.map(({ tokens }) => roleOf(tokens[0])));
  expect(roles.map(({ role }) => role).sort()).toEqual(['defuser', 'expert']);
  const [{ match, seat }] = roles;
  const { seats } = await MatchDirectory.of(data, match).manifest();
  expect(seats[seat].players).toEqual({ defuser: recordOf('twin'), expert: recordOf('twin') });

  current.spec.paused = true;
  await stepping().toMatchObject({ phase: 'Paused', servicesNeeded: [] });
  expect(pair.map(({ playing }) => playing)).toEqual([false, false]);
  expect((await scoreboardOf(match)).paused).toBe(true);

  matcher = newMatcher();
  current.spec.paused = false;
  await stepping(async () => (await scoreboardOf(match)).paused).toBe(false);
  await expect
    .poll(() => Promise.all(pair.map(async ({ tokens }) => (await roleOf(tokens.at(-1))).match)))
    .toEqual([match, match]);
  expect(await server.runtime.list()).toHaveLength(1);

  await forgetExperimentsExcept(data, []);
  expect(await isKeptSecret(data, { seed: 77 })).toBe(false);
});

test('heartbeats refill an emptied Redis; when a service dies, another takes over and the old token stops working', async () => {
  current = experiment({ name: 'relay', roster: ['runner', 'slow'], parallelism: 1 });
  const file = await writeDocuments(data, [playerDocument('runner')], 'runner.yaml');
  const doomed = inBackground(['player', '--profile', file], {
    MEERKAT_URL: server.url,
    MEERKAT_TOKEN: await credentialOf('runner'),
  });
  cleanUps.push(doomed.stop);
  await offer('slow');
  await stepping(() => descendants(doomed.pid, 'drive').length).toBe(1);
  const environment = environmentOf(descendants(doomed.pid, 'drive')[0]);
  expect(JSON.stringify(environment)).not.toContain('gsvc1.');
  const { match, seat } = await roleOf(environment.MEERKAT_TOKEN);

  const client = new Redis(redis.url);
  await client.flushall();
  client.disconnect();
  await stepping(async () => (await registry.services()).filter(({ post }) => post?.match === match).length).toBe(2);

  await doomed.stop('SIGKILL');
  await stepping().toMatchObject({ phase: 'Running', waitingFor: ['runner'] });
  const heir = await offer('runner');
  await stepping(() => heir.playing).toBe(true);
  expect(await roleOf(heir.tokens[0])).toMatchObject({ match, seat, role: 'defuser' });
  expect((await call('GET', '/observe', environment.MEERKAT_TOKEN)).status).toBe(401);
  expect((await server.runtime.list()).map(({ id }) => id)).toEqual([match]);
});

test('an outage that outlasts its grace voids the match, which is replayed once', async () => {
  const suite = { turnDeadlineSeconds: 3 };
  current = experiment({
    name: 'outage',
    roster: ['flaky'],
    parallelism: 1,
    replays: 1,
    outageGraceSeconds: 0.2,
    suite,
  });
  const flaky = await offer('flaky');
  const trialOf = async (token) => (await MatchDirectory.of(data, (await roleOf(token)).match).manifest()).trial;

  await stepping(() => flaky.playing).toBe(true);
  await call('POST', '/report', flaky.tokens[0], { outage: true });
  const first = await trialOf(flaky.tokens[0]);
  const { match: lost } = await roleOf(flaky.tokens[0]);
  await stepping().toMatchObject({ voided: 1, finished: 0 });
  const stored = await MatchDirectory.of(data, lost).scoreboard();
  expect(stored.rank.at(-1)).toMatchObject({ challenger: 'flaky', dnfCause: 'outage' });

  flaky.leaveSeat();
  await stepping(() => flaky.tokens.length).toBe(2);
  expect(await trialOf(flaky.tokens[1])).toEqual({ ...first, attempt: 2 });
  await server.runtime.stop((await roleOf(flaky.tokens[1])).match);
  await stepping().toMatchObject({ voided: 2, abandoned: 1 });
});
