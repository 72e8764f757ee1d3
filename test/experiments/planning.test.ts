import { assert, integer, property } from 'fast-check';
import { describe, expect, test } from 'vitest';
import { deal } from '../../experiments/planning/deal.ts';
import { servicesNeeded } from '../../experiments/planning/plan.ts';
import { suiteDigest } from '../../experiments/planning/suite.ts';
import { numbered, planOf, profile } from './fixtures.ts';

const model = { provider: 'openai-compatible', baseUrl: 'http://127.0.0.1:1/v1', name: 'm' };

describe('pairing rules', () => {
  test.each([
    ['pairwise', ['aa', 'ab', 'ac', 'ba', 'bb', 'bc', 'ca', 'cb', 'cc']],
    ['with_self', ['aa', 'bb', 'cc']],
    ['no_expert', ['a', 'b', 'c']],
    ['with_best_expert', ['ab', 'cb']],
    ['with_best_defuser', ['za', 'zb', 'zc']],
  ])('%s', (pairing, teams) => {
    const plan = planOf({ suite: { pairing }, roster: ['a', 'b', 'c'], anchors: { expert: 'b', defuser: 'z' } });
    expect(plan.pairings).toEqual(teams.map(([defuser, expert = null]) => ({ defuser, expert })));
  });

  test.each([
    [{ suite: { pairing: 'with_best_expert' } }, 'anchors.expert'],
    [{ suite: { pairing: 'with_best_defuser' }, roster: ['a'], anchors: { defuser: 'a' } }, 'only the anchor a'],
    [{ suite: { pairing: 'pairwise', expert: undefined } }, 'add its protocol'],
    [{ suite: { expert: {} } }, 'no_expert has no expert'],
    [{ suite: { pairing: 'with_self', expert: { playingAlone: true } } }, 'an expert cannot play alone'],
    [{ suite: { scenario: 'arnea' } }, 'choose one of arena'],
    [{ suite: { seeds: [4, 4] } }, 'listed twice'],
    [{ roster: ['a', 'AI-Anchor'] }, 'is no player'],
    [{ suite: { pairing: 'pairwise' }, roster: numbered(41, 'p') }, '1681 pairings'],
    [{ suite: { seeds: numbered(1000) }, roster: numbered(101, 'p') }, '101000 matches'],
    [
      { suite: { modalities: ['text', 'image'] }, profiles: [profile('a', { model, modalities: ['text'] })] },
      'needs image',
    ],
    [{ suite: { name: 'solo' } }, 'name of a shipped suite'],
    [{ spendingCapUsd: 5, profiles: [profile('a', { model })] }, 'add model.prices'],
  ])('refuses what cannot be played (%#)', (fields, message) => {
    expect(() => planOf(fields)).toThrow(message);
  });
});

/** For every two teams, how often they share a match. */
function meetings(teams, matches) {
  const counts = Array.from({ length: teams }, (_, team) => new Array(team).fill(0));
  for (const seats of matches) for (const a of seats) for (const b of seats) if (b !== null && a > b) counts[a][b]++;
  return counts.flat();
}
const spread = (counts) => Math.max(...counts) - Math.min(...counts);

describe('dealing', () => {
  test('on each seed, every team plays every seat once, and all are linked through their matches', async () => {
    const balanced = property(integer({ min: 1, max: 120 }), integer({ min: 1, max: 3 }), (teams, seeds) => {
      const everyone = [
        ...numbered(teams).map((team) => team - 1),
        ...new Array(Math.max(0, 6 - teams)).fill(null),
      ].sort();
      const dealt = deal(teams, seeds);
      expect(dealt).toHaveLength(seeds);
      for (const matches of dealt) {
        for (let seat = 0; seat < 6; seat++) expect(matches.map((seats) => seats[seat]).sort()).toEqual(everyone);
        const players = matches.map((seats) => seats.filter((team) => team !== null));
        expect(players.every((match) => new Set(match).size === Math.min(6, teams))).toBe(true);
        const reached = new Set([0]);
        for (const team of reached)
          for (const other of players.filter((match) => match.includes(team)).flat()) reached.add(other);
        expect(reached.size).toBe(teams);
      }
    });
    await assert(balanced, {
      seed: 7,
      numRuns: 40,
      examples: [
        [1, 1],
        [5, 2],
        [6, 2],
        [7, 1],
        [34, 1],
        [35, 1],
      ],
    });
  });

  test('on each seed, meetings differ by at most two, and not at all where a perfect design exists', () => {
    const spreads = numbered(40)
      .slice(1)
      .map((teams) => [teams, spread(meetings(teams, deal(teams, 1)[0]))]);
    expect(spreads.filter(([, gap]) => gap > 2)).toEqual([]);
    expect(spreads.filter(([, gap]) => gap === 0).map(([teams]) => teams)).toEqual([2, 3, 4, 5, 6, 7, 11, 31]);
    expect(Math.max(...meetings(100, deal(100, 1)[0]))).toBe(1);
  });

  test.each([8, 9, 16, 25])('over twenty seeds, %i teams meet within a quarter of evenly', (teams) => {
    const counts = meetings(teams, deal(teams, 20).flat());
    const mean = (20 * 30) / (teams - 1);
    expect(Math.max(...counts.map((count) => Math.abs(count - mean)))).toBeLessThan(mean / 4);
  });

  test('a plan is the same everywhere', () => {
    expect(deal(7, 2).map(([first]) => first)).toMatchInlineSnapshot(`
      [
        [
          6,
          4,
          1,
          0,
          3,
          5,
        ],
        [
          5,
          3,
          2,
          0,
          6,
          1,
        ],
      ]
    `);
  });
});

describe('a plan', () => {
  test('holds names and protocols, and nothing of providers', () => {
    const plan = planOf({
      suite: { pairing: 'with_self', expert: { includeManual: false } },
      profiles: [profile('a', { model })],
    });
    expect(plan.suite.protocols).toMatchObject({ defuser: { includeManual: true }, expert: { includeManual: false } });
    expect(JSON.stringify(plan)).not.toMatch(/127\.0\.0\.1|openai/);
  });

  test('gives each match its own key', () => {
    for (const roster of [['a'], ['a', 'b', 'c'], numbered(9, 'p')]) {
      const { matches } = planOf({ roster, suite: { seeds: numbered(20) } });
      expect(new Set(matches.map(({ key }) => key)).size).toBe(matches.length);
    }
  });

  test('needs two services for a self-pair', () => {
    const plan = planOf({ suite: { pairing: 'with_self' } });
    expect(Object.fromEntries(servicesNeeded(plan, plan.matches, 1))).toEqual({ a: 2, b: 2 });
    expect(Object.fromEntries(servicesNeeded(plan, plan.matches, 100))).toEqual({ a: 12, b: 12 });
  });
});

describe("a suite's digest", () => {
  const base = { pairing: 'pairwise', seeds: [1, 2] };
  const digest = (suite = {}, more = {}) => planOf({ suite: { ...base, ...suite }, ...more }).suiteDigest;

  test('changes with whatever is measured', () => {
    const { suite } = planOf({ suite: base });
    const digests = [
      ...[
        {},
        { seeds: [1, 3] },
        { scenario: 'arena' },
        { turns: 29 },
        { turnDeadlineSeconds: 60 },
        { pairing: 'with_self' },
      ].map((change) => digest(change)),
      ...[{ modalities: ['image'] }, { defuser: { allowMagic: true } }, { expert: { includeManual: false } }].map(
        (change) => digest(change),
      ),
      ...[{ engine: '3.1' }, { interfaceVersion: -1 }, { scenario: { ...suite.scenario, aiLevel: 'easy' } }].map(
        (change) => suiteDigest({ ...suite, ...change }),
      ),
    ];
    expect(new Set(digests).size).toBe(digests.length);
  });

  test('ignores players, labels and spelling', () => {
    expect(digest({}, { roster: ['x'], anchors: { expert: 'y' }, parallelism: 9, name: 'other' })).toBe(digest());
    const respelt = {
      name: 'new',
      revision: 4,
      seeds: [2, 1],
      turns: 30,
      modalities: ['text', 'text'],
      defuser: { playingAlone: false },
    };
    expect(digest(respelt)).toBe(digest());
  });
});
