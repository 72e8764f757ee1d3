import { array, assert, integer, property, shuffledSubarray } from 'fast-check';
import { describe, expect, test } from 'vitest';
import { deal } from '../../experiments/planning/deal.ts';
import { leaderboardCsv } from '../../experiments/ratings/csv.ts';
import { leaderboardOf } from '../../experiments/ratings/leaderboard.ts';
import { fitPlackettLuce } from '../../experiments/ratings/plackett-luce.ts';
import { estimateStrengths } from '../../experiments/ratings/strengths.ts';
import { numbered, recordOf, storedMatch } from './fixtures.ts';
import { simulate, uniform } from './simulation.ts';

const near = (values, digits = 4) => values.map((value) => expect.closeTo(value, digits));

// Both are from the documentation of the R package PlackettLuce, by Turner, Kosmidis and Firth:
// https://github.com/hturner/PlackettLuce at commit 2fe451834a68808105c465cd20a1cdf899e6edec.
describe('published worked examples', () => {
  const relative = ({ parameters }) =>
    [...parameters].map((value, index) => (index < 4 ? value - parameters[0] : value));

  test('four fruits, with ties of two and of three (reference/PlackettLuce.md, "Examples", mod_mle)', () => {
    const [apple, banana, orange, pear] = [0, 1, 2, 3];
    const rankings = [
      [[apple], [banana]],
      [[banana], [orange], [pear], [apple]],
      [[banana, orange, pear], [apple]],
      [[apple], [banana], [orange]],
      [[banana, orange], [apple]],
      [[apple], [pear], [orange]],
    ];
    expect(relative(fitPlackettLuce(4, rankings, 1e-8))).toEqual(
      near([0, 0.2942875, -0.7335113, -0.119096, -1.8619467, -0.7369735]),
    );
  });

  test('an item that only loses, with half a pseudo-win (articles/Overview.md, section 2.3, mod2)', () => {
    const rankings = [
      [0, 1],
      [2, 0],
      [0, 3],
      [1, 0],
      [1, 2],
    ].map((pair) => pair.map((item) => [item]));
    expect(relative(fitPlackettLuce(4, rankings))).toEqual(near([0, 0.5184185, 0.1354707, -1.1537565]));
  });
});

test('the information matrix is the derivative of the score, with ties and repeated entries', () => {
  const rankings = [
    [[0, 1], [2], [2, 2, 0]],
    [[1], [0], [2, 1]],
    [[2], [0]],
    [[0], [1], [2]],
  ];
  const { parameters, information, score } = fitPlackettLuce(3, rankings, 1e-9);
  const here = score(rankings);
  parameters.forEach((_, index) => {
    parameters[index] += 1e-6;
    const slopes = [...score(rankings)].map((value, other) => (here[other] - value) / 1e-6);
    parameters[index] -= 1e-6;
    const row = information.map((other) => other.reduce((sum, value, at) => sum + value * information[index][at], 0));
    expect(row).toEqual(near(slopes));
  });
});

describe('95% intervals', () => {
  function coverage({ teams, seeds, noise, trials = 200, independent = false }) {
    const random = uniform(2027);
    const truths = numbered(teams).map((team) => (3 * (team - 1)) / (teams - 1) - 1.5);
    const seatings = deal(teams, seeds);
    const reference = teams < 6 ? [teams] : [...truths.keys()];
    const covered = numbered(trials).flatMap(() => {
      const contests = simulate(random, truths, seatings, noise).map((contest, seed) =>
        independent ? { ...contest, seed } : contest,
      );
      const strengths = estimateStrengths(teams < 6 ? teams + 1 : teams, contests, reference);
      return truths.map((truth, team) => {
        const [low, high] = strengths.of(team).interval;
        return low <= truth && truth <= high;
      });
    });
    return covered.filter(Boolean).length / covered.length;
  }

  test.each([
    { teams: 3, seeds: 20, noise: {} },
    { teams: 3, seeds: 20, noise: { affinity: 0.6 } },
    { teams: 6, seeds: 20, noise: { land: 0.5 } },
    { teams: 6, seeds: 40, noise: { affinity: 0.9 } },
    { teams: 9, seeds: 20, noise: { affinity: 0.3, land: 0.3 } },
    { teams: 6, seeds: 5, noise: { affinity: 0.5 } },
  ])('cover the truth 92 to 98% of the time: %j', (setting) => {
    const share = coverage(setting);
    expect(share).toBeGreaterThanOrEqual(0.92);
    expect(share).toBeLessThanOrEqual(0.98);
  });

  test('would not, if the matches of a seed were taken as independent', () => {
    expect(coverage({ teams: 6, seeds: 20, noise: { affinity: 0.6 }, trials: 60, independent: true })).toBeLessThan(
      0.8,
    );
  });
});

describe('a leaderboard', () => {
  const order = (...names) => names.map((name, place) => ({ name, score: 100 - place }));
  const onSeeds = (count, seats) => numbered(count).map((seed) => storedMatch(seats(seed), { seed }));
  const byLabel = (matches) => Object.fromEntries(leaderboardOf(matches).entries.map((entry) => [entry.label, entry]));

  test('is finite and the same in any order, whatever the results', async () => {
    const results = array(array(integer({ min: -1, max: 3 }), { minLength: 1, maxLength: 6 }), {
      minLength: 1,
      maxLength: 25,
    });
    const shuffled = results
      .map((all) =>
        all.map((scores, index) =>
          storedMatch(
            scores.map((score, seat) => ({ name: `p${(seat + index) % 8}`, score, dnf: score < 0 })),
            { seed: index % 6 },
          ),
        ),
      )
      .chain((matches) => shuffledSubarray(matches, { minLength: matches.length }));
    const stable = property(shuffled, (matches) => {
      const board = leaderboardOf(matches);
      expect(board).toEqual(leaderboardOf(matches.toReversed()));
      const numbers = board.entries.flatMap(({ rating, interval, withoutDnf }) => [
        rating,
        ...(interval ?? []),
        withoutDnf?.rating ?? 0,
      ]);
      expect(numbers.every(Number.isFinite)).toBe(true);
    });
    await assert(stable, { seed: 11, numRuns: 100 });
  });

  test('keeps an unbeaten player finite, and its interval wide', () => {
    const { best, 'ai-anchor': anchor } = byLabel(
      onSeeds(300, () => order('best', 'ai-anchor', 'ai-anchor', 'ai-anchor', 'ai-anchor', 'ai-anchor')),
    );
    expect(best.rating).toBeLessThan(10);
    expect(best.interval[0]).toBeGreaterThan(0);
    expect(best.interval[1] - best.interval[0]).toBeGreaterThan(4);
    expect(anchor).toMatchObject({ rating: 0, interval: [0, 0], matches: 300 });
  });

  test('says so when the seeds are too few, however many the matches', () => {
    const board = leaderboardOf(numbered(50).flatMap(() => onSeeds(4, () => order('a', 'b'))));
    expect(board.entries.map(({ interval, strongerThanNext }) => [interval, strongerThanNext])).toEqual(
      new Array(3).fill([null, null]),
    );
    expect(board.notes).toEqual([expect.stringContaining('Too few seeds')]);
  });

  test('does not let stalling erase a loss', () => {
    const stalled = { name: 'staller', dnf: true, dnfCause: 'deadline' };
    const field = (seed) =>
      order(...(seed % 3 ? ['honest', 'ai-anchor'] : ['ai-anchor', 'honest']), 'ai-anchor', 'ai-anchor', 'ai-anchor');
    const { staller, honest } = byLabel(
      onSeeds(30, (seed) => [...field(seed), seed % 2 ? stalled : { name: 'staller', score: 200 }]),
    );
    expect(staller.rating).toBeLessThan(honest.rating);
    expect(staller.withoutDnf.rating).toBeGreaterThan(honest.withoutDnf.rating);
    expect(staller).toMatchObject({ dnfRate: 0.5, winRate: 0.5, meanScore: 200 });
  });

  test('leaves out void matches, and counts an outage against whoever reported it', () => {
    const silent = (name) => ({ name, dnf: true, dnfCause: 'deadline', dnfTurn: 4 });
    const failed = storedMatch(order('a', 'b'));
    failed.scoreboard.phase = 'Failed';
    const outage = storedMatch([...order('b'), { name: 'a', dnf: true, dnfCause: 'outage' }]);
    const deleted = storedMatch(order('b', 'a'));
    const live = storedMatch(order('b', 'a'));
    for (const { scoreboard } of [outage, deleted, live]) Object.assign(scoreboard, { phase: 'Running', done: false });
    const replay = storedMatch(order('a', 'b'), { trial: { ...deleted.manifest.trial, attempt: 2 } });
    const matches = [replay, failed, outage, deleted, live, storedMatch([silent('a'), silent('b')])];
    expect(leaderboardOf(matches)).toMatchObject({ matches: 1, voided: 4 });
    expect(byLabel(matches)).toMatchObject({ a: { outages: 1, dnfRate: 0 }, b: { outages: 0 } });
  });

  test('gives the figures beside the rating', () => {
    const busy = {
      actions: 30,
      illegal: 10,
      unitTurns: 50,
      delegatedUnitTurns: 5,
      reported: { defuser: { costUsd: 2 }, expert: { costUsd: 1 } },
    };
    const { a, b } = byLabel([
      storedMatch([
        { name: 'a', score: 10, ...busy },
        { name: 'b', score: 10 },
      ]),
      storedMatch([
        { name: 'a', score: 20, ...busy },
        { name: 'b', score: 4 },
      ]),
    ]);
    expect(a).toMatchObject({ winRate: 0.75, meanScore: 15, illegalShare: 0.25, delegatedShare: 0.1, costUsd: 3 });
    expect(b).toMatchObject({ winRate: 0.25, costUsd: null });
    expect(a.beatsNext).toBeCloseTo(Math.exp(a.rating) / (Math.exp(a.rating) + Math.exp(b.rating)));
  });

  test('tells apart two players of one name by fingerprint', () => {
    const tuned = { name: 'a', score: 1, record: { ...recordOf('a'), fingerprint: 'f'.repeat(64) } };
    const labels = Object.keys(byLabel([storedMatch(order('a', 'b')), storedMatch([tuned, ...order('b')])]));
    expect(labels.sort()).toEqual(
      [`a (${recordOf('a').fingerprint.slice(0, 8)})`, 'a (ffffffff)', 'ai-anchor', 'b'].sort(),
    );
  });

  test('says so when entries have never met', () => {
    const board = leaderboardOf([
      ...onSeeds(5, () => order(...numbered(6, 'p'))),
      ...onSeeds(5, () => order(...numbered(6, 'q'))),
    ]);
    expect(board).toMatchObject({ reference: 'mean', notes: [expect.stringContaining('never met')] });
  });

  test('as CSV keeps names as text and ratings as numbers', () => {
    const csv = leaderboardCsv([leaderboardOf([storedMatch([{ name: '=1+1,"x"', score: -1 }])])]);
    expect(csv.split('\n')[2]).toMatch(/^test,1,d{64},2,"'=1\+1,""x""",[0-9a-f]{64},,-\d\.\d+,/);
  });
});
