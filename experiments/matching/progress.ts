import { ownUsages } from '../../match/drivers.ts';
import { totalCostUsd } from '../../match/usage.ts';
import { type Plan, type PlannedMatch, teamsOf } from '../planning/plan.ts';
import type { ExperimentRecord } from '../record.ts';
import type { ExperimentSpec } from '../schema.ts';
import { type Attempt, isParked } from './attempts.ts';
import type { FilledRole } from './pool.ts';

/** A match to create, or one whose creation is under way. */
export interface MatchStart {
  experiment: string;
  match: PlannedMatch;
  attempt: number;
  roles: FilledRole[];
}

export interface Progress {
  finished: number;
  abandoned: number;
  voided: number;
  running: number;
  parked: number;
  /** A match is being created that the plan does not have. */
  isOvertaken: boolean;
  /** In the order of play. */
  pending: { match: PlannedMatch; attempt: number }[];
  results: NonNullable<ExperimentRecord['results']>;
  /** Why each result that cannot be read is not counted. It is not played again unasked. */
  damage: string[];
  spentUsd: number;
  /** The mean of the finished matches; 0 before there is one. */
  matchUsd: number;
  /** What will have been spent when the running matches end, if they cost that mean. */
  committedUsd: number;
}

const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);
const costOf = ({ scoreboard, seats = [], spentUsd = 0 }: Attempt): number =>
  Math.max(spentUsd, totalCostUsd(ownUsages(seats, scoreboard?.rank ?? [])));

/** How far one experiment has come, from its own attempts and starts. */
export function progressOf(
  plan: Plan | undefined,
  { replays }: ExperimentSpec,
  attempts: readonly Attempt[],
  starts: readonly MatchStart[],
): Progress {
  const tries = Map.groupBy(attempts, ({ trial }) => trial.planned);
  const { live = [], finished = [], void: voided = [], damaged = [] } = Object.groupBy(attempts, ({ state }) => state);
  const playing = new Set([...live.map(({ trial }) => trial.planned), ...starts.map(({ match }) => match.key)]);
  const done = new Set(finished.map(({ trial }) => trial.planned));
  const planned = plan?.matches ?? [];
  const unplayed = planned
    .filter(({ key }) => !done.has(key) && !playing.has(key))
    .map((match) => ({
      match,
      attempt: 1 + Math.max(0, ...(tries.get(match.key) ?? []).map(({ trial }) => trial.attempt)),
    }));
  const unreadable = new Set(damaged.map(({ trial }) => trial.planned));
  const pending = unplayed.filter(({ match, attempt }) => attempt <= 1 + replays && !unreadable.has(match.key));

  const byKey = new Map(planned.map((match) => [match.key, match]));
  const parked = live.filter(isParked).length;
  const spentUsd = sum(attempts.map(costOf));
  const matchUsd = sum(finished.map(costOf)) / (finished.length || 1);
  const paidAhead = sum(live.map((attempt) => Math.min(matchUsd, costOf(attempt))));
  return {
    finished: planned.filter(({ key }) => done.has(key)).length,
    abandoned: unplayed.length - pending.length,
    voided: voided.length,
    running: playing.size - parked,
    parked,
    isOvertaken: starts.some(({ match }) => !byKey.has(match.key)),
    pending,
    results: Object.fromEntries(
      [...finished, ...damaged].flatMap(({ id, trial: { planned: key, attempt } }) => {
        const match = byKey.get(key);
        return plan && match
          ? [[id, { key, attempt, seed: match.seed, teams: teamsOf(plan.pairings, match.seats) }]]
          : [];
      }),
    ),
    damage: damaged.flatMap(({ damage }) => damage ?? []),
    spentUsd,
    matchUsd,
    committedUsd: spentUsd + playing.size * matchUsd - paidAhead,
  };
}
