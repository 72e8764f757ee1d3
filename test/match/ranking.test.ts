import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { rankSeats } from '../../match/ranking.ts';

const seated = (...results) => results.map((result, seat) => ({ seat, score: 0, alive: true, dnf: false, ...result }));
const ranks = (seats) => rankSeats(seats).map(({ seat, rank }) => [seat, rank]);

test('survivors by score, then casualties by how long they lasted, then DNF', () => {
  const seats = seated(
    { dnf: true, score: 99 },
    { alive: false, elimTurn: 9, score: 50 },
    { score: 1 },
    { alive: false, elimTurn: 20 },
    { score: 7 },
    { score: 7 },
  );
  expect(ranks(seats)).toEqual([
    [4, 1],
    [5, 1],
    [2, 3],
    [3, 4],
    [1, 5],
    [0, 0],
  ]);
});

test('seat order never changes a rank', async () => {
  const result = fc.record({ score: fc.nat(3), alive: fc.boolean(), elimTurn: fc.nat(3), dnf: fc.boolean() });
  const rankOfEach = (results) =>
    ranks(seated(...results))
      .sort(([a], [b]) => a - b)
      .map(([, rank]) => rank);
  await fc.assert(
    fc.property(fc.array(result, { minLength: 6, maxLength: 6 }), (results) => {
      expect(rankOfEach(results.toReversed())).toEqual(rankOfEach(results).toReversed());
    }),
    { seed: 1 },
  );
});
