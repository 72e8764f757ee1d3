import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { verdictOn } from '../../experiments/ratings/stopping.ts';
import { numbered } from './fixtures.ts';
import { normalFrom, uniform } from './simulation.ts';

/** Enough that a share near 5% is known to a twentieth of a point. */
const STUDIES = 200_000;
const MOST_SEEDS = 24;

const random = uniform(3);
const normal = normalFrom(random);
const seeds = numbered(MOST_SEEDS);
const shareOf = (draw, order, studies = STUDIES) =>
  numbered(studies).filter(() => order.includes(verdictOn(seeds.map(draw)).order)).length / studies;

test.each([
  ['normal', normal],
  ['heavy-tailed', () => normal() * (random() < 0.1 ? 8 : 1)],
  ['whole points', () => Math.round(0.7 * normal())],
  ['a DNF in one match of ten', () => normal() + 3 * (dnfs() - dnfs())],
])('looking after every seed, it calls equals different in at most one study of twenty: %s', (_, draw) => {
  expect(shareOf(draw, ['ahead', 'behind'])).toBeLessThanOrEqual(0.05);
});

function dnfs() {
  let count = 0;
  for (let match = 0; match < 6; match++) count += Number(random() < 0.1);
  return count;
}

test('it finds a gap of one standard deviation, and hardly ever the wrong way round', () => {
  expect(shareOf(() => 1 + normal(), ['ahead'], 10_000)).toBeGreaterThan(0.78);
  expect(shareOf(() => 1 + normal(), ['behind'], 10_000)).toBeLessThan(0.001);
});

test('players that never vary take six seeds to be different, and three to be close', () => {
  expect(verdictOn([2, 2, 2, 2, 2])).toBeUndefined();
  expect(verdictOn([-2, -2, -2, -2, -2, -2, 50])).toEqual({ order: 'behind', seeds: 6 });
  expect(verdictOn([0, 0])).toBeUndefined();
  expect(verdictOn([0, 0, 0, 50, 50])).toEqual({ order: 'close', seeds: 3 });
});

test('every pair is settled in 24 seeds, whatever the scale and whichever is named first', async () => {
  const differences = fc.array(fc.integer({ min: -60, max: 100 }), { minLength: MOST_SEEDS, maxLength: MOST_SEEDS });
  const mirrored = { ahead: 'behind', behind: 'ahead', close: 'close' };
  const settles = fc.property(differences, (given) => {
    const { order, seeds } = verdictOn(given);
    expect(verdictOn(given.map((difference) => -4 * difference))).toEqual({ order: mirrored[order], seeds });
  });
  await fc.assert(settles, { seed: 1, numRuns: 2000 });
});
