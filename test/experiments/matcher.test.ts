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
const credentialOf = (name, isolation = 'external') => mintPlayerCredential(server.keys.issuer, name, isolation);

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
async function offer(name, isolation = undefined) {
  const credential = await credentialOf(name, isolation);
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
  const twin = { ...recordOf('twin'), driver: 'outside' };
  expect(seats[seat].players).toEqual({ defuser: twin, expert: twin });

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

const move = (service, ...actions) => call('POST', '/move', service.tokens.at(-1), { actions });
const report = (service, body) => call('POST', '/report', service.tokens.at(-1), body);
const END_TURN = { type: 'end_turn' };

test("an outside player's outage and cost void and cap nothing, and its driver is stopped when it hangs on", async () => {
  const suite = { turnDeadlineSeconds: 3, turns: 1 };
  const limits = { parallelism: 1, replays: 1, outageGraceSeconds: 0.2, spendingCapUsd: 5 };
  current = experiment({ name: 'outage', roster: ['flaky'], suite, ...limits });
  const flaky = await offer('flaky');
  const trialOf = async (token) => (await MatchDirectory.of(data, (await roleOf(token)).match).manifest()).trial;

  await stepping(() => flaky.playing).toBe(true);
  const usage = { calls: 1, inputTokens: 0, cachedInputTokens: 0, outputTokens: 0, latencyMs: 0, failures: {} };
  expect((await report(flaky, { outage: true, usage: { ...usage, costUsd: 1e9 } })).status).toBe(200);
  const { match: lost } = await roleOf(flaky.tokens[0]);
  await stepping().toMatchObject({ voided: 0, finished: 1, spentUsd: 0 });
  const stored = await MatchDirectory.of(data, lost).scoreboard();
  expect(stored.rank.at(-1)).toMatchObject({ challenger: 'flaky', dnfCause: 'outage' });

  await stepping(() => flaky.tokens.length).toBe(2);
  const deleted = await trialOf(flaky.tokens[1]);
  await matcher.settled();
  await server.runtime.stop((await roleOf(flaky.tokens[1])).match);
  await stepping(() => flaky.tokens.length).toBe(3);
  expect(await trialOf(flaky.tokens[2])).toEqual({ ...deleted, attempt: 2 });
  await server.runtime.stop((await roleOf(flaky.tokens[2])).match);
  await stepping().toMatchObject({ voided: 2, abandoned: 1 });
});

test("an outage of meerkat's own driver parks the match, which goes on when it ends or the organiser gives up", async () => {
  const fields = { name: 'parking', parallelism: 1, outageGraceSeconds: 0.2, suite: { turns: 2, seeds: [78] } };
  current = experiment({ ...fields, roster: ['down', 'up'] });
  const [down, up] = [await offer('down', 'process'), await offer('up', 'process')];
  await stepping(() => down.playing && up.playing).toBe(true);
  const { match } = await roleOf(down.tokens[0]);
  const park = async () => {
    await move(up, END_TURN);
    await report(down, { outage: true });
    await stepping((status) => [status, up.playing, down.playing]).toMatchObject([
      { phase: 'Waiting', running: 0, parked: 1, voided: 0, message: expect.stringContaining('parked') },
      false,
      true,
    ]);
  };

  await park();
  expect(await scoreboardOf(match)).toMatchObject({ turn: 1, paused: true });
  await move(down, END_TURN);
  await stepping(async () => [up.playing, await scoreboardOf(match)]).toMatchObject([true, { turn: 2, paused: false }]);

  await park();
  current = experiment({ ...fields, roster: ['up'] });
  await stepping().toMatchObject({ planned: 6, finished: 1, voided: 0 });
  const { rank } = await MatchDirectory.of(data, match).scoreboard();
  expect(rank.filter(({ dnf }) => dnf)).toMatchObject([{ challenger: 'down', dnfCause: 'withdrawn', stalls: 0 }]);
  expect((await meerkat(['verify', MatchDirectory.of(data, match).root])).code).toBe(0);

  const { suiteDigest } = await step();
  const ratings = (query, token = '') => call('GET', `/bench/ratings?suite=${query}`, token);
  const {
    body: [board],
  } = await ratings('parking');
  expect(board).toMatchObject({ unfinished: true, suite: { digest: board.id } });
  expect(JSON.stringify([board, await MatchDirectory.of(data, match).manifest()])).not.toContain(
    suiteDigest.slice(0, 8),
  );
  expect((await ratings(suiteDigest)).status, 'a guess at the seeds cannot be tested').toBe(404);
  const harness = (await meerkat(['token', '--name', 'organiser', '--data', data])).stdout.trim();
  expect((await ratings(suiteDigest, harness)).body[0].suite.digest).toBe(suiteDigest);
});
