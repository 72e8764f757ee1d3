import { rm } from 'node:fs/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { MatchArchive } from '../../experiments/archive.ts';
import { compare } from '../../experiments/ratings/compare.ts';
import { differenceOfMeans } from '../../experiments/ratings/samples.ts';
import { MatchDirectory } from '../../match/directory.ts';
import { SOLO } from '../../seat/protocol.ts';
import { meerkat, scratchDirectory } from '../support/server.ts';
import { numbered, storedMatch, storeMatch } from './fixtures.ts';

let data;
const LEADS = [3, 5, 4, 6, 2];

async function storeSuite(name, seatsOn, { seeds = numbered(5), protocols = SOLO, ...more } = {}) {
  for (const seed of seeds) {
    const match = storedMatch(seatsOn(seed), { seed, digest: name.padEnd(64, '0'), experiment: name, ...more });
    match.manifest.trial.suite.name = name;
    for (const seat of match.manifest.seats) seat.protocols = protocols;
    await storeMatch(data, match);
  }
}

beforeAll(async () => {
  data = await scratchDirectory();
  const sol = (lead) => (seed) => [{ name: 'sol', score: 100 * seed + lead * LEADS[seed - 1] }];
  await storeSuite('manual', (seed) => [...sol(1)(seed), { name: 'luna', score: 100 * seed }]);
  await storeSuite('manual', () => numbered(6, 'stranger').map((name) => ({ name })));
  await storeSuite('blind', sol(-1), { protocols: { defuser: { ...SOLO.defuser, includeManual: false } } });
  await storeSuite('long', sol(1), { turns: 99 });
});
afterAll(() => rm(data, { recursive: true }));

// The paired t interval of LEADS: 4 ± 2.776 × 0.7071.
const near = (mean, reach) => ({
  value: expect.closeTo(mean),
  interval: [expect.closeTo(mean - reach), expect.closeTo(mean + reach)],
});

test('two entries of one suite are paired by seed, so the maps cancel out', async () => {
  const { stdout } = await meerkat(['compare', 'Sol', 'luna', '--json', '--data', data]);
  expect(JSON.parse(stdout)).toMatchObject({
    seeds: 5,
    margin: near(4, 1.963),
    rank: { value: -1 },
    record: { ahead: 5 },
  });
});

test('so is one entry in two suites that differ in protocol', async () => {
  const comparison = await compare(new MatchArchive(data), ['sol@manual', 'sol@blind']);
  expect(comparison).toMatchObject({ differsIn: ['protocols'], margin: near(8, 3.926) });
  expect(comparison.rating).toBeUndefined();
});

test.each([
  ['sol', 'nobody', 'no entry is named nobody; choose from'],
  ['sol', 'sol', 'several suites have these entries'],
  ['sol@manual', 'sol@manual', 'the same entry'],
  ['sol@manual', 'sol@long', 'differ in scenario'],
  ['sol', 'stranger1', 'never met'],
  ['sol@nowhere', 'luna', 'no suite or experiment is named nowhere'],
])('%s and %s do not compare', async (a, b, message) => {
  await expect(compare(new MatchArchive(data), [a, b])).rejects.toThrow(message);
});

test("the difference of two samples has Welch's interval", () => {
  // By hand: the variances of the means are 1/3 and 4/3, which gives 50/17 degrees of freedom and t = 3.219.
  expect(differenceOfMeans([1, 2, 3], [2, 4, 6])).toEqual(near(-2, 3.219 * Math.sqrt(5 / 3)));
  expect(differenceOfMeans([3, 3], [1, 1])).toEqual({ value: 2, interval: [2, 2] });
});

test("a fork keeps the other seats' players, and gives the difference that one seat makes", async () => {
  const flags = ['--data', data, '--json'];
  const played = await meerkat([
    'play',
    '--challengers',
    'idle,scripted',
    '--seed',
    '59',
    '--turns',
    '8',
    '--no-render',
    ...flags,
  ]);
  const { match } = JSON.parse(played.stdout);
  const fork = (...more) => meerkat(['fork', match, '--seat', '0', '--with', 'scripted', ...flags, ...more]);
  expect(await fork('--turn', '50')).toMatchObject({ code: 1, stderr: expect.stringContaining('no save of turn 50') });

  const { stdout, stderr } = await fork('--turn', '2', '--repeats', '2');
  const { changed, original, recorded, difference } = JSON.parse(stdout || stderr);
  expect([changed, original, recorded]).toMatchObject([{ length: 2 }, { length: 2 }, { challenger: 'idle' }]);
  expect(difference.score.interval[0]).toBeGreaterThan(0);
  expect(difference.score.value).toBe(changed[0].score - original[0].score);
  const { seats, resumedTurn, turns } = await MatchDirectory.of(data, changed[0].match).manifest();
  expect([resumedTurn, turns]).toEqual([2, 8]);
  expect(seats.slice(1)).toEqual((await MatchDirectory.of(data, match).manifest()).seats.slice(1));
});
