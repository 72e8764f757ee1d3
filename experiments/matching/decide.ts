// What to do next, as a pure function of what exists. It remembers nothing, so a restart changes nothing.
import type { MatchHandle } from '../../match/runtime.ts';
import type { PlayerRecord } from '../../seat/report.ts';
import { ROLES, type Role } from '../../seat/seats.ts';
import { ISOLATIONS, type Isolation } from '../credential.ts';
import { type Plan, partsOf } from '../planning/plan.ts';
import type { Service } from '../registry.ts';
import type { ExperimentSpec } from '../schema.ts';
import type { Attempt } from './attempts.ts';
import { ServicePool } from './pool.ts';
import { type MatchStart, type Progress, progressOf } from './progress.ts';

export interface MatcherState {
  /** `held` is undefined where the record is lost: any stopped clock may then be the matcher's. */
  experiments: readonly {
    name: string;
    spec: ExperimentSpec;
    plan: Plan | undefined;
    held: readonly string[] | undefined;
  }[];
  attempts: readonly Attempt[];
  starting: readonly MatchStart[];
  services: readonly Service[];
}

export interface Takeover {
  match: MatchHandle;
  seat: number;
  role: Role;
  service: Service;
}

export interface Decision {
  progress: Progress;
  /** Why the experiment stands still. */
  hold: 'Paused' | 'Capped' | 'Invalid' | undefined;
  start: MatchStart[];
  takeOver: Takeover[];
  /** Services whose drivers are to stop. */
  recall: Service[];
  pause: string[];
  unpause: string[];
  /** Matches that are over or void, and still hold a resource. */
  stop: Attempt[];
  /** The matches whose clocks the matcher answers for after this decision. */
  held: string[];
  waitingFor: Set<string>;
  /** The challengers whose provider outages are stopping a clock. */
  outages: Set<string>;
  /** The player of each role that is in play. */
  inPlay: string[];
}

interface OpenRole {
  seat: number;
  role: Role;
  player: PlayerRecord;
  isolation: Isolation;
  holders: Service[];
}

/** A successor leaves the match's record true: the same participant, isolated no less. */
const canSucceed = (service: Service, { player, isolation }: OpenRole): boolean =>
  service.player.fingerprint === player.fingerprint &&
  ISOLATIONS.indexOf(service.isolation) >= ISOLATIONS.indexOf(isolation);

/** The roles of a live match that still have something to play. */
function openRoles({ id, seats = [], scoreboard }: Attempt, services: readonly Service[]): OpenRole[] {
  const present = services.filter(({ post }) => post?.match === id);
  const rows = scoreboard?.done ? [] : (scoreboard?.rank ?? []).filter(({ alive, dnf }) => alive && !dnf);
  return rows.flatMap(({ seat }) =>
    ROLES.flatMap((role) => {
      const { players, isolation = 'external' } = seats[seat] ?? {};
      const player = players?.[role];
      if (!player) return [];
      // A service says for itself what it plays, so it is believed only about its own player's roles.
      const holders = present.filter(
        (service) => service.post?.seat === seat && service.post.role === role && service.player.name === player.name,
      );
      return [{ seat, role, player, isolation, holders }];
    }),
  );
}

function tendMatch(
  decision: Decision,
  attempt: Attempt,
  wasHeld: boolean,
  services: readonly Service[],
  pool: ServicePool,
): void {
  const { id, handle, scoreboard } = attempt;
  if (!handle) return;
  const roles = openRoles(attempt, services);
  decision.inPlay.push(...roles.map(({ player }) => player.name));
  for (const seat of scoreboard?.outage ?? []) decision.outages.add(attempt.seats?.[seat]?.challenger ?? '');
  if (decision.hold) {
    // The clock stops before the drivers do, or they would be blamed for the silence.
    if (scoreboard?.paused) decision.recall.push(...roles.flatMap(({ holders }) => holders));
    else decision.pause.push(id);
    decision.held.push(id);
    return;
  }
  const vacant = roles.filter(({ holders }) => holders.length === 0);
  for (const vacancy of vacant) {
    const { seat, role, player } = vacancy;
    const service = pool.take(player.name, (candidate) => canSucceed(candidate, vacancy));
    if (service) decision.takeOver.push({ match: handle, seat, role, service });
    else decision.waitingFor.add(player.name);
  }
  if (!wasHeld) return;
  const clockRuns = scoreboard?.phase === 'Running' && !scoreboard.paused;
  if (!clockRuns) decision.held.push(id);
  // Once more even if it runs, since the pause may still be on its way to the barrier.
  if (clockRuns || vacant.length === 0) decision.unpause.push(id);
}

function startMatches(decision: Decision, name: string, spec: ExperimentSpec, plan: Plan, pool: ServicePool): void {
  const { progress, start, waitingFor } = decision;
  let firstShort: string[] | undefined;
  for (const { match, attempt } of progress.pending) {
    if (progress.running + start.length >= spec.parallelism) return;
    if (progress.committedUsd + (start.length + 1) * progress.matchUsd > (spec.spendingCapUsd ?? Infinity)) {
      if (progress.running + start.length === 0) decision.hold = 'Capped';
      return;
    }
    const parts = partsOf(plan, match);
    const short = pool.shortOf(parts);
    if (short.length === 0) start.push({ experiment: name, match, attempt, cast: pool.cast(parts) });
    else firstShort ??= short;
  }
  for (const player of firstShort ?? []) waitingFor.add(player);
}

function holdOf(spec: ExperimentSpec, plan: Plan | undefined, { spentUsd }: Progress): Decision['hold'] {
  if (!plan) return 'Invalid';
  if (spec.paused) return 'Paused';
  return spentUsd >= (spec.spendingCapUsd ?? Infinity) ? 'Capped' : undefined;
}

/** By experiment. Matches in play get the idle services before any new match does. */
export function decide({ experiments, attempts, starting, services }: MatcherState): Map<string, Decision> {
  const promised = new Set(starting.flatMap(({ cast }) => cast.map(({ service }) => service.key)));
  const pool = new ServicePool(services.filter(({ key, post }) => !post && !promised.has(key)));
  const attemptsOf = Map.groupBy(attempts, ({ experiment }) => experiment);

  const tended = experiments.map(({ name, spec, plan, held }) => {
    const own = attemptsOf.get(name) ?? [];
    const starts = starting.filter(({ experiment }) => experiment === name);
    const settled = own.filter(
      ({ trial }) => !starts.some(({ match, attempt }) => match.key === trial.planned && attempt === trial.attempt),
    );
    const progress = progressOf(plan, spec.replays, settled, starts);
    const decision: Decision = {
      progress,
      hold: holdOf(spec, plan, progress),
      start: [],
      takeOver: [],
      recall: [],
      pause: [],
      unpause: [],
      // Without a directory, the resource is the only evidence that the attempt was made.
      stop: settled.filter(({ state, handle, seats }) => state !== 'live' && handle && seats),
      held: [],
      waitingFor: new Set(),
      outages: new Set(),
      inPlay: [],
    };
    for (const attempt of settled.filter(({ state }) => state === 'live')) {
      tendMatch(decision, attempt, held?.includes(attempt.id) ?? true, services, pool);
    }
    return { name, spec, plan, decision };
  });

  for (const { name, spec, plan, decision } of tended) {
    if (plan && !decision.hold) startMatches(decision, name, spec, plan, pool);
  }
  return new Map(tended.map(({ name, decision }) => [name, decision]));
}
