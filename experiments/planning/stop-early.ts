import { counted } from '../../lib/counted.ts';
import { ANCHOR } from '../../seat/seats.ts';
import type { StoredMatch } from '../archive.ts';
import { type Result, resultsOf, voidsOf } from '../outcome.ts';
import { appearancesIn, isRated } from '../ratings/entries.ts';
import { marginsOnSeed, settledOrder } from '../ratings/stopping.ts';
import { teamLabel } from './pairings.ts';
import type { Plan } from './plan.ts';

const SIGNS = { ahead: ' > ', behind: ' < ', close: ' ≈ ' };

/** The results of each finished seed, in the order in which the seeds began, up to the first that is still open. */
function finishedSeeds(plan: Plan, matches: readonly StoredMatch[], replays: number): Result[][] {
  const results = new Map(resultsOf(matches).map((result) => [result.manifest.trial.planned, result]));
  const abandoned = new Set(
    voidsOf(matches).flatMap(({ manifest: { trial } }) => (trial.attempt > replays ? trial.planned : [])),
  );
  const planned = Map.groupBy(plan.matches, ({ seed }) => seed);
  const seeds: Result[][] = [];
  for (const seed of new Set(matches.map(({ manifest }) => manifest.seed))) {
    const keys = planned.get(seed)?.map(({ key }) => key) ?? [];
    if (keys.some((key) => !results.has(key) && !abandoned.has(key))) break;
    // A seed that lacks a match or a seat has unbalanced starts.
    const whole = keys
      .flatMap((key) => results.get(key) ?? [])
      .filter((result) => appearancesIn(result).every(isRated));
    if (keys.length > 0 && whole.length === keys.length) seeds.push(whole);
  }
  return seeds;
}

/** The order that the stopping rule has settled, as a sentence. `matches` are oldest first. */
export function earlyVerdict(plan: Plan, matches: readonly StoredMatch[], replays: number): string | undefined {
  const seatings = new Map(plan.matches.map(({ key, seats }) => [key, seats]));
  const seeds = finishedSeeds(plan, matches, replays).map((results) =>
    marginsOnSeed(results, ({ manifest }) => seatings.get(manifest.trial.planned) ?? []),
  );
  const roster = plan.pairings.flatMap(({ former }, index) => (former ? [] : index));
  // A lone team is compared with the anchors.
  const order = settledOrder<number | null>(roster.length > 1 ? roster : [...roster, null], seeds);
  const text = order?.map(({ team, next }) => {
    const pairing = plan.pairings[team ?? -1];
    return (pairing ? teamLabel(pairing) : ANCHOR) + (next ? SIGNS[next] : '');
  });
  return text && `the order by margin is settled after ${counted(seeds.length, 'seed')}: ${text.join('')}`;
}
