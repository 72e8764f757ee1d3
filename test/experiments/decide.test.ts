import { describe, expect, test } from 'vitest';
import { decide } from '../../experiments/matching/decide.ts';
import { planningOf } from '../../experiments/matching/planning.ts';
import { statusOf } from '../../experiments/matching/report.ts';
import { requestOf } from '../../experiments/matching/request.ts';
import { BUILT_IN_SCENARIOS } from '../../match/scenario.ts';
import { blankScoreboard } from '../../match/scoreboard.ts';
import { experiment, planOf, recordOf } from './fixtures.ts';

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
  const experiments = [{ ...experiment(fields), plan: planOf(fields), held }];
  return decide({ experiments, attempts, starting, services }).get('trial');
}

/** The match that would start next, as it is once it runs, with the services that play it. */
function begin(fields, attempts = [], { costUsd = 0, ...changes } = {}) {
  const [start] = decision(
    { ...fields, paused: false, spendingCapUsd: undefined },
    { attempts, services: services('aabb') },
  ).start;
  const { seats, trial } = requestOf(planOf(fields), experiment(fields).spec, start);
  const id = `${++made}`;
  const scoreboard = {
    ...blankScoreboard({ id, challengers: seats.map(({ challenger }) => challenger) }),
    phase: 'Running',
  };
  scoreboard.rank[0].reported = { defuser: { costUsd } };
  const attempt = { id, experiment: 'trial', trial, seats, scoreboard, handle: { id }, state: 'live', ...changes };
  const playing = start.cast.map(({ seat, role, service }) => ({
    ...service,
    post: { match: id, seat, role, generation: 0 },
  }));
  return { attempt, playing, start };
}

describe('starting', () => {
  test('waits until each role has its own idle service', () => {
    const fields = { suite: { pairing: 'with_self' } };
    expect(decision(fields, { services: services('aab') })).toMatchObject({ start: [], waitingFor: new Set('b') });
    const [{ cast }] = decision(fields, { services: services('aabb') }).start;
    expect(new Set(cast.map(({ service }) => service.key)).size).toBe(4);
    expect(cast.every(({ player, service }) => service.player.name === player)).toBe(true);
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
    }));
    const decisions = decide({ experiments, attempts: [], starting: [], services: services('aab') });
    expect([...decisions.values()].map(({ start }) => start.length)).toEqual([1, 0]);
  });

  test('records the weaker isolation of a team', () => {
    const fields = { suite: { pairing: 'with_self' }, roster: ['a'] };
    const [start] = decision(fields, {
      services: [service('a', { isolation: 'namespace' }), service('a', { isolation: 'external' })],
    }).start;
    expect(requestOf(planOf(fields), experiment(fields).spec, start).seats[start.cast[0].seat].isolation).toBe(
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
    expect([19, 20, 30].map((cap) => [under(cap).start.length, under(cap).hold])).toEqual([
      [0, 'Capped'],
      [1, undefined],
      [2, undefined],
    ]);
    const { attempt: dear } = begin({}, [first], { costUsd: 15 });
    expect(under(25, [first, dear])).toMatchObject({ hold: 'Capped', pause: [dear.id] });
  });
});

test('a digest that changes under an experiment never has its matches played again unasked', () => {
  const original = experiment();
  const { suite, suiteDigest } = planOf({});
  const edited = BUILT_IN_SCENARIOS.map((scenario) => ({ ...scenario, aiLevel: 'easy' }));
  const after = (phase, now) =>
    planningOf({ record: { planned: { spec: original.spec, suite }, status: { phase } } }, now, edited);
  expect(after('Finished', original).plan.suiteDigest).toBe(suiteDigest);
  expect(after('Running', original).fault).toContain('has changed');
  expect(after('Finished', experiment({ roster: ['a', 'b', 'c'] })).fault).toContain('has changed');
  expect(after('Running', experiment({ suite: { revision: 2 } })).plan.suite.scenario.aiLevel).toBe('easy');
});
