import { rm, writeFile } from 'node:fs/promises';
import { request } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createdSchema } from '../../api/harness/schemas.ts';
import { MatchDirectory } from '../../match/directory.ts';
import { scoreboardSchema } from '../../match/scoreboard.ts';
import { SEAT_ENDPOINTS } from '../../seat/endpoints.ts';
import { LIMITS } from '../../seat/limits.ts';
import { example } from '../docs/examples.ts';
import { END_TURN } from '../support/barrier.ts';
import { scratchDirectory, startServer } from '../support/server.ts';

const SEED = 1234567891;
const ORDER = {
  scenario: 'arena-short',
  seed: SEED,
  turns: 3,
  challengers: ['a', 'b', 'team'],
  protocols: [null, null, { expert: {} }],
};
const RETRY = { 'Idempotency-Key': 'first' };
const PASS = { actions: [END_TURN] };

let scratch;
let server;
let match;
let other;
let retried;

const statusOf = async ({ match: id }) => (await server.call('GET', `/bench/matches/${id}`)).body;
const observe = ({ token }, query = '') => server.call('GET', `/observe${query}`, { token });
const move = ({ token }, body, headers = {}) => server.call('POST', '/move', { token, body, headers });

beforeAll(async () => {
  scratch = await scratchDirectory();
  const scenarios = join(scratch, 'scenarios.yaml');
  await writeFile(scenarios, example('docs/harness.md', 'id: sprint'));
  const env = { MEERKAT_SCENARIOS_FILE: scenarios, MEERKAT_MAX_LIVE_MATCHES: '2', TURN_DEADLINE_SECONDS: '900' };
  server = await startServer({ env, render: false });
  const create = async () => (await server.harness('POST', '/bench/matches', ORDER, RETRY)).body;
  [match, retried] = await Promise.all([create(), create()]);
  other = await server.create({ scenario: 'Sprint', challengers: ['c'], turnDeadlineSeconds: 600 });
});

afterAll(async () => {
  await server?.stop();
  await rm(scratch, { recursive: true });
});

describe('creating', () => {
  test('answers with turn 1 open, a token for each role, and anchors in the seats left over', async () => {
    expect(createdSchema.parse(match)).toMatchObject({ turn: 1, turns: 3, scenario: { id: 'arena-short' } });
    expect(match.seats.map(({ challenger }) => challenger)).toEqual(['a', 'b', 'team', ...Array(3).fill('ai-anchor')]);
    expect(match.seats.filter(({ expertToken }) => expertToken).map(({ seat }) => seat)).toEqual([2]);
    expect((await observe(match.seats[1])).body).toMatchObject({
      match: match.match,
      seat: 1,
      turn: 1,
      turnOpen: true,
    });
    expect(await observe(match.seats[5])).toMatchObject({ status: 409, body: { dnf: false } });
  });

  test("takes the operator's scenarios, and the deadline from the request or else the server", async () => {
    const { body } = await server.call('GET', '/bench/scenarios');
    expect(body.map(({ id }) => id)).toEqual(['arena', 'arena-short', 'sprint']);
    expect(other.scenario).toEqual({ ...body[2], turns: 15, aiAssist: true });
    const manifestOf = ({ match: id }) => MatchDirectory.of(server.dataDirectory, id).manifest();
    expect(await manifestOf(match)).toMatchObject({ seed: SEED, turnDeadlineSeconds: 900 });
    expect(await manifestOf(other)).toMatchObject({ turnDeadlineSeconds: 600 });
  });

  test('a retry with the same key gets the same match, during the start or after it', async () => {
    expect(retried).toEqual(match);
    expect((await server.harness('POST', '/bench/matches', ORDER, RETRY)).body).toEqual(match);
  });

  test('a full server refuses, also a used key with another order, and creates nothing', async () => {
    const { status, headers, body } = await server.harness('POST', '/bench/matches', { ...ORDER, seed: 1 }, RETRY);
    expect([status, headers.get('retry-after'), body.error]).toEqual([429, '5', expect.stringContaining('the limit')]);
    expect((await server.call('GET', '/health')).body).toMatchObject({
      status: 'ok',
      matches: 2,
      engine: expect.stringMatching(/^Freeciv 3\.0\.\d+$/),
    });
  });

  test.each([
    [{ scenario: 'arena-long' }, 400, 'choose one of arena, arena-short, sprint'],
    [{}, 400, 'scenario: it is missing'],
    [{ ...ORDER, turn_deadline_seconds: 5 }, 400, 'write turnDeadlineSeconds'],
    [{ ...ORDER, challengers: Array(7).fill('x') }, 400, 'challengers'],
    [{ ...ORDER, challengers: ['a'] }, 400, 'protocols.2 is for a seat that the engine plays'],
    [{ ...ORDER, protocols: [{ expert: { communicationStyle: 'async' } }] }, 400, 'both roles need one style'],
    [{ ...ORDER, seed: 0 }, 400, 'seed'],
    [{ ...ORDER, driver: { image: 'mine' } }, 400, 'driver: unknown key'],
    ['{"scenario":', 400, 'not JSON'],
    [{ scenario: 'x'.repeat(LIMITS.bodyBytes) }, 413, 'send less'],
  ])('bad request %# names its fault', async (body, status, reason) => {
    const answer = await server.harness('POST', '/bench/matches', body);
    expect(answer).toMatchObject({ status, body: { error: expect.stringContaining(reason) } });
  });
});

describe('while it is live', () => {
  test('the scoreboard is public, and the seed is in no public answer', async () => {
    const status = await statusOf(match);
    expect(scoreboardSchema.strict().parse(status)).toMatchObject({
      phase: 'Running',
      seatsPending: ['Agent0', 'Agent1', 'Agent2'],
    });
    const seen = [status, (await observe(match.seats[0])).body];
    for (const path of ['/', `/match/${match.match}`, `/bench/matches/${match.match}/recap`]) {
      seen.push((await server.call('GET', path)).body);
    }
    expect(JSON.stringify(seen)).not.toContain(String(SEED));
  });

  test('the list is paged, newest first', async () => {
    const first = await server.harness('GET', '/bench/matches?limit=1');
    expect(first.body).toMatchObject([{ match: other.match, turn: 1 }]);
    expect(first.headers.get('x-total-count')).toBe('2');
    const second = await server.harness('GET', /<(.*)>; rel="next"/.exec(first.headers.get('link'))[1]);
    expect([second.body[0].match, second.headers.get('link')]).toEqual([match.match, null]);
  });

  test('it can be paused and unpaused', async () => {
    for (const [verb, paused] of [
      ['pause', true],
      ['unpause', false],
    ]) {
      expect((await server.harness('POST', `/bench/matches/${match.match}/${verb}`)).status).toBe(200);
      expect((await statusOf(match)).paused).toBe(paused);
    }
  });

  test.each(['0123456789abcdef', '..%2F..%2Fkeys', 'x'])('%s is no match', async (id) => {
    for (const path of ['', '/saves'])
      expect((await server.harness('GET', `/bench/matches/${id}${path}`)).status).toBe(404);
  });
});

describe('tokens', () => {
  const everyEndpoint = async (prefix, token) => {
    const calls = Object.values(SEAT_ENDPOINTS).map(({ method, path }) =>
      server.call(method, `${prefix}/${path}`, { token, body: method === 'POST' ? PASS : undefined }),
    );
    return new Set((await Promise.all(calls)).map(({ status }) => status));
  };

  test("a seat's token reaches no other match", async () => {
    expect(await everyEndpoint(`/bench/matches/${match.match}`, other.seats[0].token)).toEqual(new Set([403]));
    expect((await statusOf(match)).seatsPending).toContain('Agent0');
  });

  test("a seat's token neither reads nor moves for another seat", async () => {
    const [mine, theirs] = match.seats;
    const before = (await observe(theirs)).body.units;
    const asked = (await observe(mine, '?seat=1')).body;
    expect(asked.seat).toBe(0);
    expect(asked.units.map(({ id }) => id)).not.toContain(before[0].id);

    const answer = await move(mine, { seat: 1, actions: [{ type: 'disband', unit: before[0].id }] });
    expect(answer.body.results).toMatchObject([{ ok: false, code: 'unknown_id' }]);
    expect((await observe(theirs)).body.units).toEqual(before);

    const [header, , signature] = mine.token.split('.');
    expect((await observe({ token: [header, theirs.token.split('.')[1], signature].join('.') })).status).toBe(401);
    expect((await observe({ token: match.seats[2].expertToken })).status).toBe(403);
  });

  test('a seat token is refused on the harness plane, and the reverse', async () => {
    for (const token of [match.seats[0].token, `gsvc1.${match.seats[0].token}`]) {
      expect((await server.call('DELETE', `/bench/matches/${match.match}`, { token })).status).toBe(401);
      expect((await server.call('POST', '/bench/matches', { token, body: ORDER })).status).toBe(401);
    }
    expect(await everyEndpoint(`/bench/matches/${match.match}`, server.token)).toEqual(new Set([401]));
    expect(await everyEndpoint('', undefined)).toEqual(new Set([401]));
  });
});

describe('forwarding', () => {
  test('carries queries, media types, idempotency keys and refusals', async () => {
    const [seat] = other.seats;
    expect((await observe(seat, '?format=png')).headers.get('content-type')).toBe('image/png');
    const note = { actions: [{ type: 'note', text: 'é once' }] };
    await move(seat, note, RETRY);
    await move(seat, note, RETRY);
    expect((await observe(seat)).body.notes).toEqual([{ turn: 1, text: 'é once' }]);
    expect((await move(seat, { turn: 9, actions: [] })).status).toBe(412);
    expect((await move(seat, { actions: ['x'.repeat(4 * LIMITS.bodyBytes)] })).status).toBe(413);
  });

  test('a seat that never finishes its requests holds up no other, and is served again once it hangs up', async () => {
    const [slow, quick] = match.seats;
    const headers = { authorization: `Bearer ${slow.token}`, 'content-length': 100 };
    const stalled = Array.from({ length: LIMITS.openRequestsPerRole + 1 }, () =>
      request(`${server.url}/move`, { method: 'POST', headers, agent: false }).on('error', () => {}),
    );
    for (const sending of stalled) sending.write('{');
    const refused = await Promise.race(stalled.map((sending) => new Promise((done) => sending.on('response', done))));
    expect(refused.statusCode).toBe(429);
    expect((await move(quick, PASS)).status).toBe(200);
    for (const sending of stalled) sending.destroy();
    await expect.poll(async () => (await observe(slow)).status).toBe(200);
  });

  test("a caller that hangs up frees its place among the barrier's waiting requests", async () => {
    const waiter = match.seats[1];
    const hangUp = new AbortController();
    const wait = () => server.call('GET', '/observe?wait=60', { token: waiter.token, signal: hangUp.signal });
    const waits = Array.from({ length: LIMITS.openRequestsPerRole + 1 }, wait);
    expect((await Promise.race(waits)).status).toBe(429);
    hangUp.abort();
    await Promise.allSettled(waits);
    await expect.poll(async () => (await observe(waiter, '?wait=0.01')).status, { timeout: 30_000 }).toBe(200);
  });
});

describe('after the end', () => {
  test('a finished match still answers its seats, and frees its place', async () => {
    const playOut = async (seat) => {
      while (!(await observe(seat, '?wait=60')).body.done) await move(seat, PASS);
    };
    await Promise.all(match.seats.slice(0, 3).map(playOut));
    expect(await server.untilDone(match.match)).toMatchObject({ phase: 'Finished', ending: 'turn_limit' });
    await expect
      .poll(async () => (await server.harness('POST', `/bench/matches/${match.match}/pause`)).status)
      .toBe(400);
    expect(await observe(match.seats[0])).toMatchObject({
      status: 200,
      body: { seat: 0, done: true, turnOpen: false },
    });
    expect(await move(match.seats[0], PASS)).toMatchObject({ status: 200, body: { done: true } });
  });

  test('after deletion a seat gets 410 and the status 404', async () => {
    for (const { match: id, seats } of [other, match]) {
      expect((await server.harness('DELETE', `/bench/matches/${id}`)).body).toEqual({ match: id, deleted: true });
      expect((await observe(seats[0])).status).toBe(410);
      expect((await server.call('GET', `/bench/matches/${id}`)).status).toBe(404);
    }
    expect((await server.harness('GET', '/bench/matches')).body).toEqual([]);
  });

  test('a deleted match lists its saves and resumes, with the roster and teams it had', async () => {
    const path = `/bench/matches/${match.match}`;
    const { saves } = (await server.harness('GET', `${path}/saves`)).body;
    expect(saves.slice(0, 3)).toEqual([1, 2, 3].map((turn) => ({ turn, file: `meerkat-T000${turn}-auto.sav.zst` })));

    const resumed = (await server.harness('POST', `${path}/resume`, { turn: 2 })).body;
    const origin = { resumedFrom: match.match, resumedTurn: 2, turn: 2, turns: 30 };
    expect(resumed).toMatchObject(origin);
    expect(await statusOf(resumed)).toMatchObject(origin);
    expect(resumed.seats[2]).toMatchObject({ challenger: 'team', expertToken: expect.any(String) });
    expect((await observe(resumed.seats[0])).body).toMatchObject({ match: resumed.match, turn: 2, turnOpen: true });
  });

  test('a missing or damaged save is a clear error, and never a new world', async () => {
    const resume = (body) => server.harness('POST', `/bench/matches/${match.match}/resume`, body);
    await writeFile(MatchDirectory.of(server.dataDirectory, match.match).savePath(1), 'damaged');
    // With a journal, the save would be rebuilt.
    await writeFile(MatchDirectory.of(server.dataDirectory, match.match).journalPath(), '');
    for (const [body, reason] of [
      [{ turn: 50 }, /save/],
      [{ turn: 3, turns: 3 }, /turns/],
      [{ turn: 1 }, /damaged/],
    ]) {
      const { status, body: answer } = await resume(body);
      expect([Math.floor(status / 100), answer.error]).toEqual([4, expect.stringMatching(reason)]);
    }
    expect((await server.harness('GET', '/bench/matches')).body).toHaveLength(1);
  });
});

test('the manuals are open', async () => {
  expect((await server.call('GET', '/bench/help/agent')).body).toContain('end_turn');
  expect((await server.call('GET', '/bench/help/harness')).body).toMatch(/^# Harness manual/);
});
