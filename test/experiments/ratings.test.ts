import { array, assert, integer, property, shuffledSubarray } from 'fast-check';
import { describe, expect, test } from 'vitest';
import { deal } from '../../experiments/planning/deal.ts';
import { chancesIn } from '../../experiments/ratings/chances.ts';
import { leaderboardCsv } from '../../experiments/ratings/csv.ts';
import { Estimates, estimateOf } from '../../experiments/ratings/estimates.ts';
import { leaderboardOf } from '../../experiments/ratings/leaderboard.ts';
import { fitMargins } from '../../experiments/ratings/margins.ts';
import { fitPlackettLuce } from '../../experiments/ratings/plackett-luce.ts';
import { fitStrengths } from '../../experiments/ratings/strengths.ts';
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
      const strengths = new Estimates(fitStrengths(teams < 6 ? teams + 1 : teams, contests), reference);
      return truths.map((truth, team) => {
        const [low, high] = estimateOf(strengths.gap(team)).interval;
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

test("a pair's chances are those of drawing finishing orders from the model", () => {
  const strengths = [0.8, 0, 1.5, -1, 0.3, 0];
  const ties = new Map([
    [2, 0.4],
    [3, -0.5],
  ]);
  const random = uniform(5);
  const counts = { ahead: 0, level: 0, behind: 0 };
  const weightOf = (set) =>
    Math.exp(
      (set.length === 1 ? 0 : (ties.get(set.length) ?? -Infinity)) +
        set.reduce((sum, seat) => sum + strengths[seat], 0) / set.length,
    );
  for (let draw = 0; draw < 5000; draw++) {
    let [left, next] = [[...strengths.keys()], []];
    while (!next.includes(0) && !next.includes(1)) {
      const sets = numbered(2 ** left.length - 1).map((mask) => left.filter((_, at) => mask & (1 << at)));
      let mark = random() * sets.reduce((sum, set) => sum + weightOf(set), 0);
      next = sets.find((set) => {
        mark -= weightOf(set);
        return mark <= 0;
      });
      left = left.filter((seat) => !next.includes(seat));
    }
    counts[next.includes(0) ? (next.includes(1) ? 'level' : 'ahead') : 'behind']++;
  }
  for (const [key, chance] of Object.entries(chancesIn(strengths, ties)))
    expect(Math.abs(chance - counts[key] / 5000)).toBeLessThan(0.02);
  expect(chancesIn(strengths, new Map()).ahead).toBeCloseTo(1 / (1 + Math.exp(-0.8)));
});

test("the margin's intervals cover the truth 92 to 98% of the time, with starts that differ threefold", () => {
  const random = uniform(9);
  const truths = numbered(8).map((entry) => 2 * entry);
  const seatings = deal(8, 10);
  const covered = numbered(150).flatMap(() => {
    const matches = seatings.flatMap((ofSeed, seed) => {
      const lands = numbered(6).map(() => 20 + 40 * random());
      const affinities = truths.map(() => 6 * random());
      const pointsOf = (entry, seat) => truths[entry] + lands[seat] + affinities[entry] + 10 * random();
      return ofSeed.map((seats) => ({
        seed,
        seats: seats.map((entry, seat) => ({ entry, points: pointsOf(entry, seat) })),
      }));
    });
    const margins = new Estimates(fitMargins(8, matches), [0]);
    return numbered(7).map((entry) => {
      const [low, high] = estimateOf(margins.gap(entry)).interval;
      return low <= 2 * entry && 2 * entry <= high;
    });
  });
  expect(Math.abs(covered.filter(Boolean).length / covered.length - 0.95)).toBeLessThanOrEqual(0.03);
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

  test('leaves out void matches, among them one of format 1 that lost a seat to an outage', () => {
    const silent = (name) => ({ name, dnf: true, dnfCause: 'deadline', dnfTurn: 4 });
    const failed = storedMatch(order('a', 'b'));
    failed.scoreboard.phase = 'Failed';
    const outage = storedMatch([...order('b'), { name: 'a', dnf: true, dnfCause: 'outage' }], { format: 1 });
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
    expect(board.entries.map(({ group, place }) => `${group}.${place}`).slice(5, 7)).toEqual(['1.6', '2.1']);
    expect(board.entries[5]).toMatchObject({ beatsNext: null, strongerThanNext: null });
    expect(board.pairs).toHaveLength(30);
  });

  test("counts an outside player's outage or silence as last place, and a withdrawn seat not at all", () => {
    const lost = (name, dnfCause) => ({ name, dnf: true, dnfCause, dnfTurn: 4, isolation: 'external' });
    const matches = [
      storedMatch([lost('a', 'outage'), ...order('b')]),
      storedMatch([lost('a', 'deadline'), { ...lost('b', 'deadline'), isolation: 'process' }]),
      storedMatch([lost('a', 'withdrawn'), ...order('b')]),
    ];
    expect(leaderboardOf(matches)).toMatchObject({ matches: 3, voided: 0 });
    expect(byLabel(matches)).toMatchObject({ a: { matches: 2, dnfRate: 1, outages: 2 }, b: { matches: 3 } });
  });

  test("gives an outside player its credential's entry, whatever fingerprint and name it claims", () => {
    const claiming = (fingerprint) => ({
      name: 'mimic',
      isolation: 'external',
      record: { ...recordOf('mimic'), fingerprint, identity: { displayName: 'a' } },
    });
    const board = leaderboardOf(
      [recordOf('a').fingerprint, 'new'].map((one) => storedMatch([...order('a'), claiming(one)])),
    );
    expect(board.entries.map(({ displayName, matches, outside }) => [displayName, matches, outside]).sort()).toEqual([
      ['a', 2, false],
      ['ai-anchor', 2, false],
      ['mimic', 2, true],
    ]);
    expect(board.notes).toContainEqual(expect.stringContaining('more than one fingerprint: mimic'));
  });

  test('keeps its zero, its intervals and its name when a follow-up with anchors joins it', () => {
    const six = numbered(6, 'p');
    const first = numbered(5).flatMap((seed) => six.map(() => storedMatch(order(...six), { seed })));
    const followUp = numbered(2).map(() => storedMatch(order('p1', 'late'), { experiment: 'more' }));
    for (const { manifest } of followUp) manifest.trial.suite.name = 'renamed';
    const { suite, reference, entries } = leaderboardOf([...followUp, ...first]);
    const founders = entries.filter(({ label }) => six.includes(label));
    expect([suite.name, reference]).toEqual(['test', 'mean']);
    expect(founders.every(({ interval }) => interval)).toBe(true);
    expect(founders.reduce((sum, { rating }) => sum + rating, 0)).toBeCloseTo(0);
    const chosen = leaderboardOf([...followUp, ...first], { reference: 'P3' });
    expect(chosen.reference).toBe('p3');
    expect(chosen.entries.find(({ label }) => label === 'p3')).toMatchObject({ rating: 0, margin: { value: 0 } });
  });

  test('gives entries that always tied one place, and each place an interval', () => {
    const field = () => [
      { name: 'a', score: 9 },
      { name: 'b', score: 5 },
      { name: 'c', score: 5 },
    ];
    const { entries } = leaderboardOf(onSeeds(20, field));
    expect(entries.map(({ place, placeInterval }) => [place, ...placeInterval])).toEqual([
      [1, 1, 1],
      [2, 2, 3],
      [2, 2, 3],
      [4, 4, 4],
    ]);
  });

  test("gives a pair's chances beside its record", () => {
    const outcomes = [...new Array(16).fill(1), ...new Array(38).fill(0), ...new Array(6).fill(-1)];
    const { entries, pairs } = leaderboardOf(
      outcomes.map((lead, index) =>
        storedMatch([...order('w', 'x', 'y', 'z'), { name: 'a', score: 5 + lead }, { name: 'b', score: 5 }], {
          seed: index % 10,
        }),
      ),
    );
    const { record, chances } = pairs.at(-1);
    expect(record).toEqual({ ahead: 16, level: 38, behind: 6 });
    expect(chances.ahead - chances.behind).toBeCloseTo(10 / 60, 1);
    expect(chances.level).toBeGreaterThan(chances.ahead);
    expect(entries[4].beatsNext).toBeCloseTo(chances.ahead / (1 - chances.level));
  });

  test('gives a casualty and a DNF no margin for the score that they had', () => {
    const field = () => [
      { name: 'a', score: 3 },
      { name: 'dead', score: 50, alive: false },
      { name: 'quit', score: 50, dnf: true },
    ];
    const { a, dead, quit } = byLabel(onSeeds(5, field));
    expect([a, dead, quit].map(({ margin }) => margin.value)).toEqual(near([3, 0, 0]));
  });

  test('shows a suite whose matches were all void', () => {
    const failed = storedMatch(order('a', 'b'));
    failed.scoreboard.phase = 'Failed';
    expect(leaderboardOf([failed])).toMatchObject({
      matches: 0,
      voided: 1,
      entries: [],
      notes: [expect.stringContaining('void')],
    });
  });

  test('as CSV keeps names as text and ratings as numbers', () => {
    const csv = leaderboardCsv([leaderboardOf([storedMatch([{ name: '=1+1,"x"', score: -1 }])])]);
    expect(csv.split('\n')[2]).toMatch(/^test,1,d{64},2,"'=1\+1,""x""",[0-9a-f]{64},,-\d\.\d+,/);
  });
});
