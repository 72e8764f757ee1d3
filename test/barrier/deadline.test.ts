import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { Clock } from '../../engine-image/barrier/clock.ts';
import { readJournal } from '../../engine-image/barrier/journal.ts';
import { END_TURN, seatsNamed, startMatch } from '../support/barrier.ts';

describe('the clock', () => {
  beforeEach(() => void vi.useFakeTimers());
  afterEach(() => void vi.useRealTimers());

  function runningClock(options = {}) {
    const due = vi.fn();
    const clock = new Clock({
      turnDeadlineSeconds: 100,
      outageGraceSeconds: 50,
      needHeartbeat: [],
      isStalled: () => false,
      onDue: due,
      ...options,
    });
    const follow = (change) => clock.follow({ turn: 1, pending: [0, 1], paused: false, inOutage: [], ...change });
    follow({});
    return { clock, follow, due, pass: (seconds) => vi.advanceTimersByTime(seconds * 1000) };
  }

  test('runs for pending seats alone, restarts on a move, and is new each turn', () => {
    const { clock, follow, due, pass } = runningClock();
    pass(60);
    clock.restart(0);
    follow({});
    pass(39);
    expect([0, 1, 2].map((seat) => clock.secondsLeft(seat))).toEqual([61, 1, 100]);
    expect(due).not.toHaveBeenCalled();
    pass(1);
    expect(due).toHaveBeenCalledOnce();
    expect(clock.secondsWaited(0)).toBe(100);
    follow({ turn: 2 });
    expect([clock.secondsLeft(1), clock.secondsWaited(0)]).toEqual([100, 0]);
  });

  test('stands still while paused', () => {
    const { clock, follow, due, pass } = runningClock();
    pass(30);
    follow({ paused: true });
    pass(5000);
    follow({});
    expect(clock.secondsLeft(0)).toBe(70);
    expect(due).not.toHaveBeenCalled();
  });

  test('stands still while the barrier cannot answer', () => {
    let stalled = true;
    const { clock, pass } = runningClock({ isStalled: () => stalled });
    pass(5000);
    stalled = false;
    pass(10);
    expect(clock.secondsLeft(0)).toBe(90);
  });

  test('leaves the end of a deadline to the operator where pods play, and takes no early or stale word', () => {
    const { clock, pass } = runningClock({ needOperator: [0] });
    pass(99);
    clock.expire(0);
    pass(500);
    expect(clock.overdue).toEqual([1]);
    clock.expire(0);
    expect(clock.overdue).toEqual([0, 1]);
    clock.restart(0);
    pass(500);
    expect(clock.overdue).toEqual([1]);
  });

  test('charges a seat that plays through the API only for the time between two heartbeats', () => {
    const { clock, pass } = runningClock({ needHeartbeat: [0] });
    const beatFor = (seconds) => {
      for (let beat = 0; beat < seconds; beat++) {
        pass(1);
        clock.heartbeat();
      }
    };
    beatFor(99);
    pass(1.5);
    expect(clock.overdue).toEqual([1]);
    pass(5000);
    clock.heartbeat();
    expect([clock.secondsLeft(0), clock.overdue]).toEqual([1, [1]]);
    beatFor(1);
    expect(clock.overdue).toEqual([0, 1]);
  });

  test("a seat's outages stop it for everyone, for a bounded time in all", () => {
    const { clock, follow, due, pass } = runningClock();
    follow({ inOutage: [0] });
    pass(30);
    follow({ turn: 2, inOutage: [0] });
    pass(20);
    expect(due).toHaveBeenCalledOnce();
    expect(clock.secondsLeft(1)).toBe(100);
    follow({ turn: 2, inOutage: [0] });
    pass(10);
    expect([clock.holding, clock.secondsLeft(1)]).toEqual([[], 90]);
  });
});

test('a silent seat goes to the engine as DNF with a frozen row, and the turn is released', async () => {
  await using match = await startMatch({ seats: seatsNamed('silent'), turnDeadlineSeconds: 0.2, turns: 10 });
  const { rank } = await match.untilDone();
  expect(rank.at(-1)).toMatchObject({
    seat: 0,
    rank: 0,
    dnf: true,
    dnfCause: 'deadline',
    dnfTurn: 1,
    stalls: 1,
    cities: 0,
    units: 5,
  });
  // The engine's AI played the civilization on.
  expect((await match.directory.record(11)).seats[0].cities).toBeGreaterThan(0);
  const error = 'your seat exceeded the turn deadline and was handed to the engine AI (DNF)';
  expect(await match.call(0, '/observe')).toMatchObject({ status: 409, body: { error, dnf: true } });
  expect((await match.call(0, '/move', { actions: [END_TURN] })).status).toBe(409);
});

test('a pause is kept across a restart, and a seat lost during its outage says so', async () => {
  const order = { seats: seatsNamed('a'), turnDeadlineSeconds: 3, outageGraceSeconds: 0.1, turns: 1 };
  await using match = await startMatch(order);
  await match.control('PUT', 'pause', { paused: true });
  await match.ok(0, '/report', { outage: true });
  await match.kill();
  await match.start();
  expect(await match.status()).toMatchObject({ paused: true, waiting: [{ seat: 0, seconds: 0, deadlineSeconds: 3 }] });
  await match.control('PUT', 'pause', { paused: false });
  expect((await match.untilDone()).rank.at(-1)).toMatchObject({ seat: 0, dnfCause: 'outage' });
});

test('a recovery gives back no grace', async () => {
  await using match = await startMatch({ seats: seatsNamed('a'), outageGraceSeconds: 2, turns: 1 });
  await match.ok(0, '/report', { outage: true });
  expect((await match.status()).outage).toEqual([0]);
  await match.until(({ outage }) => outage.length === 0);
  await match.kill();
  await match.start();
  const { entries } = await readJournal(match.directory);
  expect(entries.findLast(({ type }) => type === 'grace').seconds).toBeGreaterThanOrEqual(2);
  expect((await match.status()).outage).toEqual([]);
});

test("an expert's outage stops the clock only while it owes an answer, and excuses no defuser", async () => {
  const seats = [{ challenger: 'a', protocols: { expert: {} } }];
  await using match = await startMatch({ seats, turnDeadlineSeconds: 3, outageGraceSeconds: 1, turns: 1 });
  await match.ok(await match.tokenFor({ seat: 0, role: 'expert' }), '/report', { outage: true });
  expect((await match.status()).outage).toEqual([]);
  await match.ok(0, '/messages', { text: 'where to?' });
  await match.until(({ outage }) => outage.length === 1);
  expect((await match.untilDone()).rank.at(-1)).toMatchObject({ seat: 0, dnfCause: 'deadline' });
});
