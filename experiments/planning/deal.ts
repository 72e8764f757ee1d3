// A cyclic block design. The teams stand on a ring, a pattern of six offsets picks a match, and the pattern
// turns through every step of the ring. So each team plays each seat exactly once, and two teams meet as
// often as their distance occurs between two offsets.
import { SEAT_COUNT } from '../../seat/seats.ts';

/** By seat, the index of a team, or null for an anchor. */
export type SeatPlan = (number | null)[];

/** A Golomb ruler: no distance occurs twice, on any ring more than twice its length. */
const RULER = [0, 1, 4, 10, 12, 17];
const RULER_RING = 35;
const ARRANGEMENTS_TRIED = 32;

function* patternsFrom(pattern: number[], ringSize: number): Generator<number[]> {
  if (pattern.length === SEAT_COUNT) return yield pattern;
  for (let next = Math.max(...pattern) + 1; next < ringSize; next++) yield* patternsFrom([...pattern, next], ringSize);
}

/** The sum of squares of how often each distance occurs, which is least when they occur alike. */
function unevenness(pattern: number[], ringSize: number): number {
  const counts = new Array<number>(ringSize).fill(0);
  for (const a of pattern) {
    for (const b of pattern) {
      const distance = (a - b + ringSize) % ringSize;
      counts[distance] = (counts[distance] ?? 0) + 1;
    }
  }
  return counts.reduce((sum, count) => sum + count ** 2, 0);
}

function leastBy<Item>(items: Item[], cost: (item: Item) => number): Item {
  return items.map((item) => ({ item, cost: cost(item) })).reduce((a, b) => (b.cost < a.cost ? b : a)).item;
}

/** Offsets 0 and 1 make neighbours meet, which links every team to every other. */
function evenestPattern(ringSize: number): number[] {
  if (ringSize >= RULER_RING) return RULER;
  return leastBy([...patternsFrom([0, 1], ringSize)], (pattern) => unevenness(pattern, ringSize));
}

/** Shuffles by a fixed sequence (Park and Miller's), so that a plan is the same on every machine. */
function shuffler(): (items: readonly number[]) => number[] {
  let state = 1;
  return (items) => {
    const shuffled: number[] = [];
    for (const item of items) {
      state = (state * 48_271) % 2_147_483_647;
      const place = state % (shuffled.length + 1);
      shuffled.push(shuffled[place] ?? item);
      shuffled[place] = item;
    }
    return shuffled;
  };
}

export const matchesPerSeed = (teams: number): number => Math.max(teams, SEAT_COUNT);

/** For each seed, its matches. Each seed rearranges the ring so that teams that have met least meet next. */
export function deal(teams: number, seeds: number): SeatPlan[][] {
  const size = matchesPerSeed(teams);
  const places = Array.from({ length: size }, (_, place) => place);
  const pattern = evenestPattern(size);
  const distances = pattern.flatMap((a) => pattern.filter((b) => b > a).map((b) => b - a));
  const shuffle = shuffler();
  const met = new Uint16Array(size * size);

  const eachMeeting = (ring: number[], visit: (pair: number) => void): void => {
    ring.forEach((a, place) => {
      for (const distance of distances) {
        const b = ring[(place + distance) % size] ?? 0;
        visit(Math.min(a, b) * size + Math.max(a, b));
      }
    });
  };
  const repeats = (ring: number[]): number => {
    let sum = 0;
    eachMeeting(ring, (pair) => (sum += met[pair] ?? 0));
    return sum;
  };

  return Array.from({ length: seeds }, () => {
    const arrangements = Array.from({ length: ARRANGEMENTS_TRIED }, () => shuffle(places));
    const ring = leastBy(arrangements, repeats);
    eachMeeting(ring, (pair) => (met[pair] = (met[pair] ?? 0) + 1));
    return places.map((step) =>
      pattern.map((offset) => ring[(step + offset) % size] ?? 0).map((team) => (team < teams ? team : null)),
    );
  });
}
