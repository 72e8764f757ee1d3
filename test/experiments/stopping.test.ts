import { expect, test } from 'vitest';
import { verdictOn } from '../../experiments/ratings/stopping.ts';
import { numbered } from './fixtures.ts';
import { normalFrom, uniform } from './simulation.ts';

const random = uniform(3);
const normal = normalFrom(random);
const shareOf = (draw, order) =>
  numbered(4000).filter(() => order.includes(verdictOn(numbered(60).map(draw))?.order)).length / 4000;

test.each([
  ['normal', normal],
  ['heavy-tailed', () => normal() * (random() < 0.1 ? 8 : 1)],
  ['whole points', () => Math.round(0.7 * normal())],
])('looking after every seed, it calls equals different at most 5%% of the time: %s', (_, draw) => {
  expect(shareOf(draw, ['ahead', 'behind'])).toBeLessThanOrEqual(0.05);
});

test('it finds a gap of one standard deviation, and never the wrong way round', () => {
  expect(shareOf(() => 1 + normal(), ['ahead'])).toBeGreaterThan(0.85);
  expect(shareOf(() => 1 + normal(), ['behind'])).toBe(0);
});

test('it takes five seeds, even for players that never vary', () => {
  expect(verdictOn([2, 2, 2, 2])).toBeUndefined();
  expect(verdictOn([-2, -2, -2, -2, -2, 50])).toEqual({ order: 'behind', seeds: 5 });
  expect(verdictOn([0, 0, 0, 0, 0])).toEqual({ order: 'close', seeds: 5 });
});
