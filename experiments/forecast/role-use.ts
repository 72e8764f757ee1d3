// What one player takes for one role of one match, from the best evidence that there is.

import { effectiveCapabilities, type Profile } from '../../match/profile/schema.ts';
import { priced } from '../../match/usage.ts';
import type { Usage } from '../../seat/report.ts';
import type { Role } from '../../seat/seats.ts';
import { tQuantile } from '../ratings/estimates.ts';
import { meanOf, varianceOfMean } from '../ratings/samples.ts';
import { type Bound, type Range, rangeOf } from './range.ts';

/** A role that was played to its end. */
export interface PlayedRole {
  usage: Usage;
  seed: number;
  turns: number;
  /** Under the very conditions that are being forecast. */
  isAlike: boolean;
}

export interface RoleUse {
  basis: 'matches' | 'check' | 'curves';
  /** Undefined for a model with no prices. */
  costUsd: Range | undefined;
  seconds: Range;
}

interface RoleQuestion {
  profile: Profile | undefined;
  role: Role;
  turns: number;
  /** How many seeds the forecast is for. */
  seeds: number;
  played: readonly PlayedRole[];
  check: Usage | undefined;
}

/** The manual and the tools, which a provider can cache, and an observation's text, as the `tokens` benchmark has them. */
const FIXED_TOKENS = 7000;
const observationTokens = (turn: number): number => 520 + 13 * turn;
const CHECK_TURN = 110;

/** What an unknown model may do in a turn. */
const UNKNOWN = {
  calls: { low: 1, expected: 2, high: 4 },
  outputTokens: { low: 200, expected: 1000, high: 4000 },
  seconds: { low: 3, expected: 15, high: 60 },
};

/** How far off a forecast may be, as a factor, where the evidence has no spread to show it. */
const DOUBT = { oneSeed: 1.3, otherConditions: 1.6, check: 4 };

const within = (expected: number, factor: number): Range => ({
  low: expected / factor,
  expected,
  high: expected * factor,
});

function promptTokens(profile: Profile | undefined, turn: number): number {
  const { observationRetention = 0, imageSize, tokensPerImage = 0 } = profile ? effectiveCapabilities(profile) : {};
  return FIXED_TOKENS + (1 + observationRetention) * observationTokens(turn) + (imageSize ? tokensPerImage : 0);
}

/**
 * What some use on one turn would cost on another, at today's prices if there are any. Half of what a model writes is
 * taken to grow with its empire.
 */
function costOf(usage: Usage, profile: Profile | undefined, from: number, to: number): number | undefined {
  const prices = profile?.spec.model?.prices;
  if (!prices) return usage.costUsd;
  const prompt = promptTokens(profile, to) / promptTokens(profile, from);
  const grown = {
    inputTokens: usage.inputTokens * prompt,
    cachedInputTokens: usage.cachedInputTokens * prompt,
    cacheWriteTokens: (usage.cacheWriteTokens ?? 0) * prompt,
    outputTokens: (usage.outputTokens * (1 + observationTokens(to) / observationTokens(from))) / 2,
  };
  return priced(grown, prices);
}

/** The mean over the seeds to come, at 95%, from the means of the seeds that were played. */
function predicted(bySeed: readonly number[], seeds: number, isAlike: boolean): Range {
  const { length } = bySeed;
  const expected = meanOf(bySeed);
  if (!isAlike) return within(expected, DOUBT.otherConditions);
  if (length < 3) return within(expected, DOUBT.oneSeed);
  const reach = tQuantile(0.975, length - 1) * Math.sqrt(varianceOfMean(bySeed) * (1 + length / seeds));
  return { low: Math.max(0, expected - reach), expected, high: expected + reach };
}

function fromMatches({ profile, turns, seeds, played }: RoleQuestion): RoleUse {
  const alike = played.filter(({ isAlike }) => isAlike);
  const bySeed = [...Map.groupBy(alike.length > 0 ? alike : played, ({ seed }) => seed).values()];
  const forecast = (value: (role: PlayedRole) => number | undefined): Range | undefined => {
    const means = bySeed.map((roles) =>
      meanOf(roles.map((role) => ((value(role) ?? Number.NaN) * turns) / role.turns)),
    );
    return means.some(Number.isNaN) ? undefined : predicted(means, seeds, alike.length > 0);
  };
  return {
    basis: 'matches',
    costUsd: forecast((role) => costOf(role.usage, profile, role.turns / 2, turns / 2)),
    seconds: forecast(({ usage }) => usage.latencyMs / 1000) ?? rangeOf(() => 0),
  };
}

function fromCheck({ profile, turns }: RoleQuestion, check: Usage): RoleUse {
  const turnUsd = costOf(check, profile, CHECK_TURN, turns / 2);
  // A check asks for two calls, and a sealed turn can be played with one.
  const ofMatch = (ofTurn: number): Range => {
    const range = within(ofTurn * turns, DOUBT.check);
    return { ...range, low: range.low / 2 };
  };
  return {
    basis: 'check',
    costUsd: turnUsd === undefined ? undefined : ofMatch(turnUsd),
    seconds: ofMatch(check.latencyMs / 1000),
  };
}

function fromCurves({ profile, role, turns }: RoleQuestion): RoleUse {
  const prices = profile?.spec.model?.prices;
  const steps = profile?.spec.capabilities.stepsPerTurn ?? Infinity;
  // An expert is called only when it is asked.
  const calls = (bound: Bound): number =>
    turns * (Math.min(steps, UNKNOWN.calls[bound]) - Number(role === 'expert' && bound === 'low'));
  const call = (bound: Bound) => ({
    inputTokens: promptTokens(profile, turns / 2),
    cachedInputTokens: bound === 'high' ? 0 : FIXED_TOKENS,
    outputTokens: UNKNOWN.outputTokens[bound],
  });
  return {
    basis: 'curves',
    costUsd: prices && rangeOf((bound) => calls(bound) * priced(call(bound), prices)),
    seconds: rangeOf((bound) => calls(bound) * UNKNOWN.seconds[bound]),
  };
}

export function roleUse(question: RoleQuestion): RoleUse {
  const { profile, played, check } = question;
  const use = played.length > 0 ? fromMatches(question) : check ? fromCheck(question, check) : fromCurves(question);
  const { costUsd } = use;
  const limit = profile?.spec.capabilities.usageLimits.costUsd ?? Infinity;
  return { ...use, costUsd: costUsd && rangeOf((bound) => Math.min(costUsd[bound], limit)) };
}
