import { isPodCrashLoop } from '../../lib/crash-loop.ts';
import { pauseBarrier } from '../../match/barrier-client.ts';
import { MatchDirectory } from '../../match/directory.ts';
import { failedScoreboard, type Scoreboard, withoutBarrier } from '../../match/scoreboard.ts';
import { BLOCKED_RETRY_MS, BlockedError, blockerOf, notYet, ready, trouble } from '../blocked.ts';
import type { Cluster } from '../cluster.ts';
import type { Match } from '../kube/kinds.ts';
import type { ConditionUpdate } from '../kube/status.ts';
import { isAway, type PodProblem, podProblem } from '../pod-health.ts';
import type { Launch } from '../resources/match.ts';
import { STARTING } from './admit.ts';
import type { Deadlines } from './deadlines.ts';
import { hasDriver } from './launch.ts';
import type { Scoreboards } from './scoreboards.ts';
import { ended, type MatchUpdate, scoreboardOf } from './status.ts';
import { barrierUrlOf, findDriverPod, findMatchPod, type Workloads } from './workloads.ts';

const RECOVERING: ConditionUpdate = {
  ...notYet('Recovering', 'replaying the journal; no deadline runs'),
  warning: true,
};
const DRIVERS_STARTING = notYet('DriversStarting', "the deadline clock is stopped until every driver's pod runs");
const RUNNING = ready('Running', 'the match is being played');
const PAUSED = ready('Paused', 'the deadline clock is stopped');

function hasGivenUp(problem: PodProblem, { turn }: Scoreboard): boolean {
  return problem.reason === 'Crashing' && isPodCrashLoop(problem.restarts, turn > 0);
}

/** A seat must not be lost to a driver that the cluster cannot run, nor five models paid while one never played. */
function stopsTheClock({ reason }: { reason: string }, { turn, resumedTurn = 1 }: Scoreboard): boolean {
  return reason !== 'Crashing' || turn <= resumedTurn;
}

function progress({ phase, paused, error }: Scoreboard, awaitsDrivers: boolean): ConditionUpdate {
  // The only error of a match that is not done.
  if (error) return trouble({ reason: 'VolumeUnwritable', message: error });
  if (phase !== 'Running') return phase === 'Pending' ? STARTING : RECOVERING;
  if (awaitsDrivers) return DRIVERS_STARTING;
  return paused ? PAUSED : RUNNING;
}

/** A live match: keeps its pods there, and brings its scoreboard into the status. */
export async function play(
  cluster: Cluster,
  { workloads, scoreboards, deadlines }: { workloads: Workloads; scoreboards: Scoreboards; deadlines: Deadlines },
  match: Match,
  launch: Launch,
): Promise<MatchUpdate> {
  const known = scoreboardOf(match);
  const id = known.match;
  const pod = findMatchPod(cluster, id);
  const barrierUrl = barrierUrlOf(pod);
  const live = scoreboards.read(id, barrierUrl);
  // It may have ended, and lost its pod, while nobody was looking.
  const latest = live ?? (pod ? undefined : await MatchDirectory.of(cluster.dataDirectory, id).scoreboard());
  if (latest?.done) return ended(latest, launch);

  const scoreboard = live ?? (live === null ? withoutBarrier(known) : known);
  const crash = pod && podProblem(pod);
  if (crash && hasGivenUp(crash, scoreboard)) return ended(failedScoreboard(scoreboard, crash.message), launch);

  const isOut = (seat: number): boolean => scoreboard.rank.some((row) => row.seat === seat && (row.dnf || !row.alive));
  const tenants = launch.tenants.filter(({ seat }) => !isOut(seat));
  // Drivers wait for turn 1: until then they would only take the node from the pod that they need.
  const driven = scoreboard.turn > 0 ? tenants.filter(hasDriver) : [];
  const [matchBlocker, ...driverTroubles] = await Promise.all([
    blockerOf(workloads.keepMatch(match, launch)),
    ...tenants.map(async (tenant) => {
      const driver = findDriverPod(cluster, tenant);
      const keeping = workloads.keepTenant(match, launch, tenant, driven.includes(tenant));
      return (await blockerOf(keeping)) ?? (driver && podProblem(driver));
    }),
  ]);

  const holding = driverTroubles.find((found) => found && stopsTheClock(found, scoreboard));
  const awaitsDrivers = driven.some((tenant) => isAway(findDriverPod(cluster, tenant)));
  const paused = match.spec.paused || !!holding || awaitsDrivers;
  if (live?.phase === 'Running' && live.paused !== paused) {
    await pauseBarrier({ id, barrierUrl }, cluster.keys.match, paused);
    live.paused = paused;
  }
  if (live?.phase === 'Running') await deadlines.settle({ id, barrierUrl }, live, launch);

  const held = holding && { reason: holding.reason, message: `the deadline clock is stopped: ${holding.message}` };
  const worst = matchBlocker ?? crash ?? held ?? driverTroubles.find(Boolean);
  const isBlocked = [matchBlocker, ...driverTroubles].some((found) => found instanceof BlockedError);
  return {
    scoreboard,
    launch,
    conditions: [worst ? trouble(worst) : progress(scoreboard, awaitsDrivers)],
    // A pod's problems are watched, but not the moment at which a deleted one is overdue.
    againMs: isBlocked || pod?.metadata.deletionTimestamp ? BLOCKED_RETRY_MS : undefined,
  };
}
