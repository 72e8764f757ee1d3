// What to do next, as a pure function of what exists. It remembers nothing, so a restart changes nothing.
import { type Plan, playersOf, rolesOf } from '../planning/plan.ts';
import type { Service } from '../registry.ts';
import type { ExperimentSpec } from '../schema.ts';
import { type Attempt, isParked } from './attempts.ts';
import type { Decision } from './decision.ts';
import { decideLiveMatch, openRoles } from './live-match.ts';
import { ServicePool } from './pool.ts';
import { type MatchStart, type Progress, progressOf } from './progress.ts';

export interface PlannedExperiment {
  name: string;
  spec: ExperimentSpec;
  plan: Plan | undefined;
  /** By name, of the Players that meerkat starts itself. */
  fingerprints: ReadonlyMap<string, string>;
  /** The matches whose clocks the matcher stopped. Undefined where the record is lost: it may then be any. */
  held: readonly string[] | undefined;
}

interface MatcherState {
  experiments: readonly PlannedExperiment[];
  attempts: readonly Attempt[];
  starting: readonly MatchStart[];
  services: readonly Service[];
}

function startMatches(decision: Decision, experiment: PlannedExperiment, plan: Plan, pool: ServicePool): void {
  const { name, spec, fingerprints } = experiment;
  const { progress, start, waitingFor, parkedOn } = decision;
  // A name with a Player is played by that Player alone, whatever another service claims to be.
  const fits = ({ player, isolation }: Service): boolean =>
    !fingerprints.has(player.name) ||
    (isolation !== 'external' && player.fingerprint === fingerprints.get(player.name));
  // A match that was starting as the experiment was edited changes the plan, once it has a directory.
  if (progress.isOvertaken) return;
  let firstShort: string[] | undefined;
  for (const { match, attempt } of progress.pending) {
    if (progress.running + start.length >= spec.parallelism) return;
    if (progress.committedUsd + (start.length + 1) * progress.matchUsd > (spec.spendingCapUsd ?? Infinity)) {
      if (progress.running + progress.parked + start.length === 0) decision.halt = 'Capped';
      return;
    }
    const roles = rolesOf(plan, match);
    if (roles.some(({ player }) => parkedOn.has(player))) continue;
    const short = pool.shortOf(roles, fits);
    if (short.length === 0) start.push({ experiment: name, match, attempt, roles: pool.fill(roles, fits) });
    else firstShort ??= short;
  }
  for (const player of firstShort ?? []) waitingFor.add(player);
}

function haltOf({ spec, plan }: PlannedExperiment, { spentUsd }: Progress): Decision['halt'] {
  if (!plan) return 'Invalid';
  if (spec.paused) return 'Paused';
  return spentUsd >= (spec.spendingCapUsd ?? Infinity) ? 'Capped' : undefined;
}

function decideLiveMatches(experiment: PlannedExperiment, state: MatcherState, pool: ServicePool): Decision {
  const { name, spec, plan, held, fingerprints } = experiment;
  const starts = state.starting.filter((start) => start.experiment === name);
  const isStarting = ({ trial }: Attempt): boolean =>
    starts.some(({ match, attempt }) => match.key === trial.planned && attempt === trial.attempt);
  const attempts = state.attempts.filter((attempt) => attempt.experiment === name && !isStarting(attempt));
  const progress = progressOf(plan, spec, attempts, starts);
  const decision: Decision = {
    progress,
    halt: haltOf(experiment, progress),
    start: [],
    takeOver: [],
    withdraw: [],
    recall: [],
    pause: [],
    unpause: [],
    // Without a directory, the resource is the only evidence that the attempt was made.
    stop: attempts.filter(({ state, handle, seats }) => state !== 'live' && handle && seats),
    held: [],
    waitingFor: new Set(),
    outages: new Set(),
    parkedOn: new Set(),
    inPlay: [],
  };

  const wasHeld = ({ id }: Attempt): boolean => held?.includes(id) ?? true;
  const live = attempts.filter(({ state }) => state === 'live');
  const unparked = live.filter((attempt) => !isParked(attempt));
  const stopped = unparked.filter((attempt) => wasHeld(attempt) && attempt.scoreboard?.paused);
  const places = spec.parallelism - starts.length - (unparked.length - stopped.length);
  const queued = stopped.slice(Math.max(0, places));
  const around = { services: state.services, pool, fingerprints, players: new Set(plan ? playersOf(plan) : []) };
  for (const attempt of live) {
    decideLiveMatch(decision, attempt, { ...around, wasHeld: wasHeld(attempt), hasPlace: !queued.includes(attempt) });
  }
  return decision;
}

/** By experiment. Matches in play get the idle services before any new match does. */
export function decide(state: MatcherState): Map<string, Decision> {
  const promised = new Set(state.starting.flatMap(({ roles }) => roles.map(({ service }) => service.key)));
  const pool = new ServicePool(state.services.filter(({ key, post }) => !post && !(key && promised.has(key))));
  const decided = state.experiments.map((experiment) => ({
    experiment,
    decision: decideLiveMatches(experiment, state, pool),
  }));
  for (const { experiment, decision } of decided) {
    if (experiment.plan && !decision.halt) startMatches(decision, experiment, experiment.plan, pool);
  }
  return new Map(decided.map(({ experiment, decision }) => [experiment.name, decision]));
}

/** Services that are still busy with a role that has nothing left to play. */
export function lingering({ attempts, services }: Pick<MatcherState, 'attempts' | 'services'>): Service[] {
  const holders = new Set(
    attempts.flatMap((attempt) => openRoles(attempt, services)).flatMap(({ holders }) => holders),
  );
  const opening = new Set(attempts.filter(({ state, seats }) => state === 'live' && !seats).map(({ id }) => id));
  return services.filter((service) => service.post && !holders.has(service) && !opening.has(service.post.match));
}
