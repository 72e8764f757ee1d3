import { afterAll, beforeAll, expect, test } from 'vitest';
import { LIMITS } from '../../seat/limits.ts';
import { END_TURN, rowOf, startMatch } from '../support/barrier.ts';

const [SYNC, ASYNC, SOLO] = [0, 1, 2];
const USAGE = {
  calls: 2,
  inputTokens: 900,
  cachedInputTokens: 0,
  outputTokens: 40,
  latencyMs: 1200,
  failures: { refusal: 1 },
};

let match;
let experts;

beforeAll(async () => {
  const free = { communicationStyle: 'async' };
  const seats = [
    { challenger: 'sync', protocols: { defuser: { includeManual: false, feedbackAfterAction: false }, expert: {} } },
    { challenger: 'async', protocols: { defuser: free, expert: { ...free, includeManual: false } } },
    { challenger: 'solo' },
  ];
  match = await startMatch({ seats, turns: 3 });
  experts = await Promise.all([SYNC, ASYNC, SOLO].map((seat) => match.tokenFor({ seat, role: 'expert' })));
});
afterAll(() => match.stop());

const statusOf = async (...call) => (await match.call(...call)).status;
const write = (who, text = 'hello') => statusOf(who, '/messages', { text });

test('an expert neither sees nor acts', async () => {
  for (const path of ['/observe', '/map?x=1&y=1', '/city?id=1', '/path?unit=1&x=1&y=1'])
    expect(await statusOf(experts[SYNC], path)).toBe(403);
  expect(await statusOf(experts[SYNC], '/move', { actions: [END_TURN] })).toBe(403);
});

test('messages exist only where there is a team', async () => {
  expect([await write(SOLO), await statusOf(SOLO, '/messages'), await statusOf(experts[SOLO], '/role')]).toEqual([
    403, 403, 403,
  ]);
});

test('includeManual governs rule lookups, role by role', async () => {
  const statuses = await Promise.all(
    [SYNC, experts[SYNC], ASYNC, experts[ASYNC]].map((who) => statusOf(who, '/rules?name=Phalanx')),
  );
  expect(statuses).toEqual([403, 200, 200, 403]);
});

test('without feedbackAfterAction a move has no results', async () => {
  expect(await match.move(SYNC, { type: 'fly' })).toEqual({ turn: 1, turnOpen: true, done: false, alive: true });
});

test('magic and lottery are off by default', async () => {
  const { results } = await match.move(SOLO, { type: 'magic' }, { type: 'lottery' });
  expect(results.map(({ error }) => error)).toEqual([
    expect.stringContaining('not allow magic'),
    expect.stringContaining('not allow lottery'),
  ]);
});

test('sync alternates the roles, up to a bound', async () => {
  expect(await write(experts[SYNC])).toBe(412);
  const heard = match.ok(experts[SYNC], '/messages?wait=60');
  expect(await write(SYNC, 'where to?')).toBe(200);
  expect(await heard).toEqual({
    turn: 1,
    done: false,
    yourMove: true,
    messages: [{ id: 1, turn: 1, role: 'defuser', text: 'where to?' }],
  });
  expect(await write(SYNC)).toBe(412);
  expect(await write(experts[SYNC])).toBe(200);
  for (let exchange = 1; exchange < LIMITS.syncExchangesPerTurn; exchange++)
    expect([await write(SYNC), await write(experts[SYNC])]).toEqual([200, 200]);
  expect(await match.call(SYNC, '/messages', { text: 'more' })).toMatchObject({
    status: 412,
    body: { error: expect.stringContaining('at most 8 exchanges') },
  });
});

test('async lets both write freely, a repeat is sent once, and no other team hears', async () => {
  const repeat = () => match.ok(experts[ASYNC], '/messages', { text: 'a' }, { headers: { 'idempotency-key': 'k' } });
  await repeat();
  await repeat();
  expect([await write(experts[ASYNC], 'b'), await write(ASYNC, 'c'), await write(ASYNC, 'd')]).toEqual([200, 200, 200]);
  expect((await match.ok(ASYNC, '/messages')).messages.map(({ text }) => text)).toEqual(['a', 'b', 'c', 'd']);
  expect((await match.ok(ASYNC, '/messages?after=3')).messages).toHaveLength(1);
});

test("messages and a driver's reported usage survive a crash", async () => {
  await match.ok(experts[ASYNC], '/report', { usage: USAGE });
  await match.kill();
  await match.start();
  expect(await match.ok(experts[ASYNC], '/role')).toMatchObject({
    seat: ASYNC,
    role: 'expert',
    team: true,
    usage: USAGE,
  });
  expect((await match.ok(ASYNC, '/messages')).messages).toHaveLength(4);
});

test('an illegal action counts without feedback too', async () => {
  expect(rowOf(await match.endTurns(), SYNC).illegal).toBe(1);
});

test('a silent expert wedges nothing, and learns of the end', async () => {
  expect(await write(SYNC, 'anyone?')).toBe(200);
  expect(await match.endTurns(2)).toMatchObject({ phase: 'Finished' });
  expect(await match.ok(experts[SYNC], '/messages?after=99&wait=60')).toMatchObject({ done: true, yourMove: false });
});
