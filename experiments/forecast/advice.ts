import { counted } from '../../lib/counted.ts';
import { ownUsages } from '../../match/drivers.ts';
import { dollars, totalCostUsd } from '../../match/usage.ts';
import type { StoredMatch } from '../archive.ts';
import { hasResult } from '../outcome.ts';
import { lossText, type Planning } from '../planning/history.ts';
import type { Experiment } from '../planning/plan.ts';
import { FEWEST_SEEDS, tQuantile } from '../ratings/estimates.ts';
import { leaderboardOf } from '../ratings/leaderboard.ts';
import { meanOf } from '../ratings/samples.ts';
import type { Forecast } from './forecast.ts';

export interface SeedsForGap {
  /** In rating. */
  gap: number;
  /** After so many, four studies in five show that gap at 95%. */
  seeds: number;
  basis: 'matches' | 'model';
}

/** Of the gap between two near neighbours on one seed, by the model, where each plays six matches. */
const VARIANCE_ON_A_SEED = 0.5;
/** Between far-apart entries a rating's error says little about close ones. */
const NEAR = 1.5;
/** A seat could find a seed below this by making every such map. */
const GUESSABLE_SEED = 1_000_000;

export function seedsForGap(gap: number, { plan }: Planning, stored: readonly StoredMatch[]): SeedsForGap {
  const { entries = [], pairs = [] } =
    leaderboardOf(stored.filter(({ conditions }) => conditions === plan.conditions)) ?? {};
  const seedsOf = new Map(entries.map(({ id, seeds }) => [id, seeds]));
  const variances = pairs.flatMap(({ a, b, rating: { value, interval } }) => {
    const seeds = Math.min(seedsOf.get(a) ?? 0, seedsOf.get(b) ?? 0);
    return interval && value < NEAR ? seeds * ((interval[1] - value) / tQuantile(0.975, seeds - 1)) ** 2 : [];
  });
  const variance = meanOf(variances) || VARIANCE_ON_A_SEED;
  // The normal quantiles of 97.5% and 80%, and two seeds more for Student's t.
  const seeds = Math.ceil(((1.96 + 0.84) ** 2 * variance) / gap ** 2) + 2;
  return { gap, seeds: Math.max(FEWEST_SEEDS, seeds), basis: variances.length > 0 ? 'matches' : 'model' };
}

function capWarning({ name, spec }: Experiment, { costUsd }: Forecast, stored: readonly StoredMatch[]): string | false {
  const cap = spec.spendingCapUsd;
  const own = stored.filter(({ manifest }) => manifest.experiment === name);
  const spent = totalCostUsd(
    own.flatMap(({ manifest, scoreboard }) => ownUsages(manifest.seats, scoreboard?.rank ?? [])),
  );
  if (cap === undefined || costUsd.high === 0 || spent + costUsd.high <= cap) return false;
  const verdict = spent + costUsd.expected > cap ? 'is too low' : 'may be too low';
  return `spendingCapUsd (${dollars(cap)}) ${verdict}: with ${dollars(spent)} spent, the whole is expected to cost ${dollars(spent + costUsd.expected)}, and at most ${dollars(spent + costUsd.high)}.`;
}

function overlapWarning(
  { name }: Experiment,
  { plan, unfinished }: Planning,
  stored: readonly StoredMatch[],
): string | false {
  const seeds = new Set(unfinished.map(({ seed }) => seed));
  const alike = stored.filter(
    (match) => match.conditions === plan.conditions && seeds.has(match.manifest.seed) && hasResult(match),
  );
  const others = [...new Set(alike.map(({ manifest }) => manifest.experiment))].filter((other) => other !== name);
  return (
    others.length > 0 &&
    `${others.join(', ')} has played some of these seeds under the same conditions. An experiment reuses only its own matches: to reuse those, edit that one.`
  );
}

/** What a user should know before paying. */
export function warningsOn(
  experiment: Experiment,
  planning: Planning,
  forecast: Forecast,
  stored: readonly StoredMatch[],
): string[] {
  const { seeds } = planning.plan.suite;
  const unknown = forecast.players.filter(({ costUsd }) => !costUsd).map(({ player }) => player);
  const hasStrangers = forecast.players.some(({ playedBy }) => playedBy === 'outside' || playedBy === 'agent');
  const guessable = seeds.filter((seed) => seed < GUESSABLE_SEED).length;
  return [
    !!planning.loss && `"meerkat run" will refuse this: ${lossText(planning.loss)}`,
    capWarning(experiment, forecast, stored),
    overlapWarning(experiment, planning, stored),
    unknown.length > 0 && `The cost leaves out ${unknown.join(', ')}: only a model with model.prices can be priced.`,
    seeds.length < FEWEST_SEEDS && `The ratings will have no intervals: those take ${FEWEST_SEEDS} seeds.`,
    hasStrangers &&
      guessable > 0 &&
      `A player with code of its own could find ${counted(guessable, 'small seed')} from its map, by trying them all. "meerkat seeds" draws safe ones.`,
  ].filter((warning) => warning !== false);
}
