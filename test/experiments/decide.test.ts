import { describe, expect, test } from 'vitest';
import { decide, lingering } from '../../experiments/matching/decide.ts';
import { statusOf } from '../../experiments/matching/report.ts';
import { requestOf } from '../../experiments/matching/request.ts';
import { fingerprintsOf } from '../../experiments/planning/plan.ts';
import { blankScoreboard } from '../../match/scoreboard.ts';
import { experiment, planOf, profile, recordOf } from './fixtures.ts';

let made = 0;
const service = (name, more = {}) => ({
  key: `${++made}`,
  player: recordOf(name),
  isolation: 'process',
  post: null,
  ...more,
});
const services = (names) => [...names].map((name) => service(name));

function decision(fields, { attempts = [], starting = [], services = [], held = [] } = {}) {
  const experiments = [
    { ...experiment(fields), plan: planOf(fields), held, fingerprints: fingerprintsOf(experiment(fields)) },
  ];
  return decide({ experiments, attempts, starting, services }).get('trial');
}

/** The match that would start next, as it is once it runs, with the services that play it. */
function begin(fields, attempts = [], { costUsd = 0, ...changes } = {}) {
  const [start] = decision(
    { ...fields, paused: false, spendingCapUsd: undefined },
    { attempts, services: services([...experiment(fields).spec.roster, 'a', 'b']) },
  ).start;
  const { seats, trial } = requestOf(planOf(fields), experiment(fields).spec, start);
  const id = `${++made}`;
  const scoreboard = {
    ...blankScoreboard({ id, challengers: seats.map(({ challenger }) => challenger) }),
    phase: 'Running',
  };
  scoreboard.rank[start.roles[0].seat].reported = { defuser: { costUsd } };
  const attempt = { id, experiment: 'trial', trial, seats, scoreboard, handle: { id }, state: 'live', ...changes };
  const playing = start.roles.map(({ seat, role, service }) => ({
    ...service,
    post: { match: id, seat, role, generation: 0 },
  }));
  return { attempt, playing, start };
}

describe('starting', () => {
  test('waits until each role has its own idle service', () => {
    const fields = { suite: { pairing: 'with_self' } };
    expect(decision(fields, { services: services('aab') })).toMatchObject({ start: [], waitingFor: new Set('b') });
    const [{ roles }] = decision(fields, { services: services('aabb') }).start;
    expect(new Set(roles.map(({ service }) => service.key)).size).toBe(4);
    expect(roles.every(({ player, service }) => service.player.name === player)).toBe(true);
  });

  test('stays within the parallelism, counting a creation under way once', () => {
    const { attempt, start } = begin({});
    const next = decision(
      { parallelism: 3 },
      { attempts: [attempt], starting: [start], services: services('aaaabbbb') },
    );
    expect(next.takeOver).toEqual([]);
    expect(new Set([start, ...next.start].map(({ match }) => match.key)).size).toBe(3);
    expect(next.start).toHaveLength(2);
  });

  test('gives no service to two experiments', () => {
    const experiments = ['x', 'y'].map((name) => ({
      ...experiment({ name, parallelism: 1 }),
      plan: planOf({}),
      held: [],
      fingerprints: new Map(),
    }));
    const decisions = decide({ experiments, attempts: [], starting: [], services: services('aab') });
    expect([...decisions.values()].map(({ start }) => start.length)).toEqual([1, 0]);
  });

  test('records the weaker isolation of a team', () => {
    const fields = { suite: { pairing: 'with_self' }, roster: ['a'] };
    const [start] = decision(fields, {
      services: [service('a', { isolation: 'namespace' }), service('a', { isolation: 'external' })],
    }).start;
    expect(requestOf(planOf(fields), experiment(fields).spec, start).seats[start.roles[0].seat].isolation).toBe(
      'external',
    );
  });
});

describe('a role whose service has died', () => {
  const { attempt, playing } = begin({});
  const survivors = playing.filter(({ player }) => player.name === 'b');
  const after = (...more) => decision({}, { attempts: [attempt], services: [...survivors, ...more] });

  test('is filled before any new match starts', () => {
    const [a, b] = services('ab');
    expect(after(a, b)).toMatchObject({ takeOver: [{ service: a, role: 'defuser' }], start: [] });
  });

  test('goes only to the same fingerprint, isolated as well', () => {
    const retuned = service('a', { player: { ...recordOf('a'), fingerprint: 'other' } });
    const { takeOver, waitingFor } = after(retuned, service('a', { isolation: 'external' }));
    expect(takeOver).toEqual([]);
    expect(waitingFor).toContain('a');
  });

  test('cannot be kept vacant by another player that claims it', () => {
    const { post } = playing.find(({ player }) => player.name === 'a');
    expect(after(service('b', { post }), service('a')).takeOver).toHaveLength(1);
  });

  test('stays empty once its seat is over', () => {
    const rank = attempt.scoreboard.rank.map((row) => ({ ...row, alive: row.challenger !== 'a' }));
    const over = { ...attempt, scoreboard: { ...attempt.scoreboard, rank } };
    expect(decision({}, { attempts: [over], services: [...survivors, service('a')] }).takeOver).toEqual([]);
  });
});

test('a void match is replayed a bounded number of times', () => {
  const attempts = [];
  for (let round = 0; round < 4; round++) attempts.push(begin({}, attempts, { state: 'void' }).attempt);
  expect(attempts.map(({ trial }) => [trial.planned === attempts[0].trial.planned, trial.attempt])).toEqual([
    [true, 1],
    [true, 2],
    [true, 3],
    [false, 1],
  ]);
  expect(decision({}, { attempts })).toMatchObject({ progress: { abandoned: 1, voided: 4 }, stop: attempts });
});

test('the status names who is waited for, and whose provider is out', () => {
  const { attempt, playing } = begin({});
  attempt.scoreboard.outage = [playing.find(({ player }) => player.name === 'a').post.seat];
  const circumstances = { spec: experiment().spec, planned: 6, needs: new Map([['b', 2]]) };
  expect(
    statusOf(decision({}, { attempts: [attempt], services: [...playing, service('a')] }), circumstances),
  ).toMatchObject({
    phase: 'Running',
    waitingFor: ['b'],
    message: '0 of 6 matches finished; waiting for services of b (2 in all); sitting out a provider outage of a',
  });
});

describe('holding', () => {
  test('stops the clock first and the drivers after, and starts the clock only once the seats are filled again', () => {
    const { attempt, playing } = begin({});
    const held = [attempt.id];
    const stopped = [{ ...attempt, scoreboard: { ...attempt.scoreboard, paused: true } }];
    const idle = services('ab');
    expect(decision({ paused: true }, { attempts: [attempt], services: [...playing, ...idle] })).toMatchObject({
      pause: held,
      recall: [],
      start: [],
      held,
    });
    expect(decision({ paused: true }, { attempts: stopped, services: playing, held }).recall).toEqual(playing);
    expect(decision({}, { attempts: stopped, services: idle, held })).toMatchObject({
      takeOver: { length: 2 },
      unpause: [],
      held,
    });
    expect(decision({}, { attempts: stopped, services: playing, held }).unpause).toEqual(held);
    expect(decision({}, { attempts: [attempt], services: playing, held }).held).toEqual([]);
  });

  test('leaves alone a pause that a harness made', () => {
    const { attempt, playing } = begin({});
    attempt.scoreboard.paused = true;
    expect(decision({}, { attempts: [attempt], services: playing }).unpause).toEqual([]);
  });

  test('the cap starts no match that is expected to pass it, and holds one that does', () => {
    const { attempt: first } = begin({}, [], { state: 'finished', costUsd: 10 });
    const under = (spendingCapUsd, attempts = [first]) =>
      decision({ spendingCapUsd }, { attempts, services: services('aabb') });
    expect([19, 20, 30].map((cap) => [under(cap).start.length, under(cap).halt])).toEqual([
      [0, 'Capped'],
      [1, undefined],
      [2, undefined],
    ]);
    const { attempt: dear } = begin({}, [first], { costUsd: 15 });
    expect(under(25, [first, dear])).toMatchObject({ halt: 'Capped', pause: [dear.id] });
  });
});

test("an outside player's cost counts towards no cap", () => {
  const { attempt } = begin({}, [], { costUsd: 1e9 });
  const capped = () => decision({ spendingCapUsd: 5 }, { attempts: [attempt] }).halt;
  expect(capped()).toBe('Capped');
  for (const { players } of attempt.seats) if (players) players.defuser.driver = 'outside';
  expect(capped()).toBeUndefined();
});

test('a name with a Player is played by that Player alone, and an outside service cannot call itself built-in', () => {
  const outside = (name) => service(name, { isolation: 'external', player: { ...recordOf(name), driver: 'built-in' } });
  const fields = { profiles: [profile('a')] };
  const retuned = service('a', { player: { ...recordOf('a'), fingerprint: 'other' } });
  expect(decision(fields, { services: [outside('a'), retuned, outside('b')] }).start).toEqual([]);
  const [start] = decision(fields, { services: [service('a'), outside('b')] }).start;
  const players = requestOf(planOf(fields), experiment(fields).spec, start).seats.flatMap(
    ({ players }) => players?.defuser ?? [],
  );
  expect(Object.fromEntries(players.map(({ name, driver }) => [name, driver]))).toEqual({
    a: 'built-in',
    b: 'outside',
  });
});

test('a service that stays busy after its seat or its match is over is found', () => {
  const { attempt, playing } = begin({});
  expect(lingering({ attempts: [attempt], services: playing })).toEqual([]);
  expect(lingering({ attempts: [{ ...attempt, state: 'finished' }], services: playing })).toEqual(playing);
  attempt.scoreboard.rank[playing[0].post.seat].dnf = true;
  expect(lingering({ attempts: [attempt], services: playing })).toEqual([playing[0]]);
});

describe('a parked match', () => {
  const fields = { roster: [...'abcdefg'], parallelism: 1 };
  const { attempt, playing } = begin(fields);
  const [down, thinking, ...ended] = playing;
  const waiting = [down, thinking].map(({ post }) => ({ seat: post.seat }));
  const now = (changes) => ({ ...attempt, scoreboard: { ...attempt.scoreboard, waiting, paused: true, ...changes } });
  const parked = now({ parked: [down.post.seat] });
  const held = [attempt.id];

  test('frees its place and the services that have ended their turn, for matches without the player that is down', () => {
    const next = decision(fields, { attempts: [parked], services: [...playing, ...services('abcdefg')], held });
    expect(next).toMatchObject({ recall: ended, held, unpause: [], progress: { running: 0, parked: 1 } });
    expect(next.start.map(({ roles }) => roles.some(({ player }) => player === down.player.name))).toEqual([false]);
  });

  test('goes on once the provider is back and a place is free, before any new match', () => {
    const other = begin(fields, [parked]);
    const state = { services: [down, ...other.playing, ...services('abcdefg')], held };
    expect(decision(fields, { ...state, attempts: [now({}), other.attempt] })).toMatchObject({ takeOver: [], held });
    expect(decision(fields, { ...state, attempts: [now({})] })).toMatchObject({ takeOver: { length: 5 }, start: [] });
  });
});
