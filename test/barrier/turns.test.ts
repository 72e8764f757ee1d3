import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { LIMITS } from '../../seat/limits.ts';
import { SEATS } from '../../seat/seats.ts';
import { END_TURN, rowOf, seatsNamed, startMatch } from '../support/barrier.ts';

describe('a match of six played seats', () => {
  let match;
  beforeAll(async () => {
    match = await startMatch({ turns: 6 });
  });
  afterAll(() => match.stop());

  test('the turn waits for the last seat, and a move waits for nobody', async () => {
    for (const seat of SEATS.slice(0, 5))
      expect(await match.move(seat, END_TURN)).toMatchObject({ turn: 1, turnOpen: false });
    expect(await match.status()).toMatchObject({ turn: 1, seatsPending: ['Agent5'] });
    expect(await match.observe(0, '?wait=0.05')).toMatchObject({ turn: 1, turnOpen: false });

    const waiting = match.observe(0, '?wait=60');
    await match.move(5, END_TURN);
    expect(await waiting).toMatchObject({ turn: 2, turnOpen: true });
  });

  test('actions after end_turn are refused one by one, though the engine would take them', async () => {
    const [{ id }] = (await match.observe(0)).units;
    const { results } = await match.move(0, END_TURN, { type: 'found_city', unit: id });
    expect(results).toEqual([
      { ok: true },
      { ok: false, code: 'turn_over', error: expect.stringContaining('your turn is over') },
    ]);
    expect((await match.observe(0)).cities).toEqual([]);
  });

  test('a move does not show on the scoreboard in the middle of a turn', async () => {
    const [{ id }] = (await match.observe(1)).units;
    await match.move(
      1,
      { type: 'FOUND_CITY', unit: id },
      { type: 'say', text: 'hi' },
      { type: 'note', text: 'n' },
      'nonsense',
      { type: 'fly' },
      END_TURN,
    );
    expect(rowOf(await match.status(), 1)).toMatchObject({ actions: 0, illegal: 0, cities: 0, units: 5 });
  });

  test('a stale turn, a bad body and an oversized move apply nothing', async () => {
    const send = async (body) => (await match.call(2, '/move', body)).status;
    expect(await send({ turn: 1, actions: [END_TURN] })).toBe(412);
    expect(await send('{"actions":')).toBe(400);
    expect(await send({ actions: 'end_turn' })).toBe(400);
    expect(await send({ actions: [{ type: 'note', text: 'x'.repeat(LIMITS.bodyBytes) }, END_TURN] })).toBe(413);
    expect((await match.status()).seatsPending).toContain('Agent2');
  });

  test('a repeated Idempotency-Key returns the first answer, even on a later turn', async () => {
    const send = () =>
      match.ok(
        2,
        '/move',
        { turn: 2, actions: [{ type: 'note', text: 'once' }, END_TURN] },
        { headers: { 'idempotency-key': 'k' } },
      );
    const first = await send();
    await match.endTurns();
    expect(await send()).toEqual(first);
    expect(await match.observe(2)).toMatchObject({ turn: 3, turnOpen: true, notes: [{ turn: 2, text: 'once' }] });
  });

  test('the scoreboard counts accepted and refused actions, but not end_turn, say and note', async () => {
    expect(rowOf(await match.status(), 1)).toMatchObject({ actions: 1, illegal: 2, cities: 1, units: 4 });
  });

  test("every seat's observation has the scoreboard's rows", async () => {
    const { rank } = await match.status();
    for (const seat of SEATS) expect((await match.observe(seat)).standings).toEqual(rank);
    expect(await match.observe(0, '?format=text')).toMatch(/seat1 score\d+ cities1 units4 gold\d+/);
  });

  test('usage shows when the next turn opens, or while the match is paused', async () => {
    await match.ok(0, '/report', {
      usage: { calls: 3, inputTokens: 9, cachedInputTokens: 0, outputTokens: 9, latencyMs: 1, failures: {} },
    });
    expect(rowOf(await match.status(), 0).reported).toBeUndefined();
    await match.control('PUT', 'pause', { paused: true });
    await match.until((status) => rowOf(status, 0).reported?.defuser.calls === 3);
    await match.control('PUT', 'pause', { paused: false });
  });

  test('past its actions for the turn, a seat can only end it', async () => {
    const junk = Array(LIMITS.actionsPerMove).fill(0);
    for (let sent = 0; sent < LIMITS.actionsPerTurn; sent += junk.length) await match.move(3, ...junk);
    expect((await match.call(3, '/move', { actions: [] })).status).toBe(413);
    expect(await match.act(3, END_TURN)).toEqual({ ok: true });
  });

  test('a unit counts as delegated in each turn in which the engine had it at any moment', async () => {
    const { id } = (await match.observe(4)).units.find(({ type }) => type === 'Workers');
    await match.move(4, { type: 'auto_worker', unit: id }, { type: 'wake', unit: id });
    expect(rowOf(await match.endTurns(2), 4)).toMatchObject({ unitTurns: 20, delegatedUnitTurns: 1, delegatedPct: 5 });
  });

  test('a token opens only its own seat of its own match', async () => {
    const status = async (token, path = '/observe') => (await match.call(token, path)).status;
    expect((await match.ok(3, `/bench/matches/${match.id}/observe?seat=0`)).seat).toBe(3);
    expect(await status(null)).toBe(401);
    expect(await status(`${match.tokens[0].slice(0, -4)}AAAA`)).toBe(401);
    expect(await status(await match.tokenFor({ seat: 0, match: '0'.repeat(16) }))).toBe(403);
    expect(await status(0, `/bench/matches/${'0'.repeat(16)}/observe`)).toBe(403);
    expect(await status(await match.tokenFor({ role: 'control' }))).toBe(403);
    expect((await match.call(0, '/control/pause', { paused: true }, { method: 'PUT' })).status).toBe(403);
  });

  test('a handover voids the earlier token', async () => {
    await match.control('POST', 'handover', { seat: 5, role: 'defuser', generation: 7 });
    expect((await match.call(5, '/observe')).status).toBe(401);
    match.tokens[5] = await match.tokenFor({ seat: 5, generation: 7 });
    expect((await match.observe(5)).seat).toBe(5);
  });

  test('it ends at the turn limit, and the seats see nothing new', async () => {
    await match.endTurns();
    const before = await match.observe(1);
    const status = await match.endTurns();
    expect(status).toMatchObject({ phase: 'Finished', done: true, turn: 6, ending: 'turn_limit', seatsPending: [] });
    expect(status.rank.map(({ rank }) => rank)).toEqual([1, 2, 2, 2, 2, 2]);
    expect(await match.directory.scoreboard()).toEqual(status);
    expect(await match.directory.recordedTurns()).toEqual([1, 2, 3, 4, 5, 6, 7]);
    expect(await match.directory.savedTurns()).toEqual([1, 2, 3, 4, 5, 6]);

    const after = await match.observe(1, '?wait=60');
    expect(after).toMatchObject({ done: true, turnOpen: false, map: before.map, foreignUnits: before.foreignUnits });
    expect(await match.move(1, END_TURN)).toMatchObject({ done: true, results: [{ ok: false, code: 'match_over' }] });
    expect((await match.call(await match.tokenFor({ seat: 5 }), '/observe')).status).toBe(401);
  });
});

test('six anchors play to the end, ranked, and their tokens get 409', async () => {
  await using match = await startMatch({ seats: seatsNamed('AI-Anchor'), turns: 8 });
  expect(await match.call(0, '/observe')).toMatchObject({ status: 409, body: { dnf: false } });
  const { rank } = await match.untilDone();
  for (const row of rank)
    expect(row).toMatchObject({ dnf: false, delegatedPct: 100, delegatedUnitTurns: row.unitTurns });
  expect(rank.every((row) => row.rank > 0 && row.cities > 0)).toBe(true);
  const { starts } = await match.directory.record(1);
  expect(new Set(starts.map(({ x, y }) => `${x},${y}`)).size).toBe(6);
});
