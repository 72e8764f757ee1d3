import { type Family, gauge, type Sample } from '../lib/metrics/family.ts';
import { matchCounts, rendersFailed } from '../match/metrics.ts';
import type { Caches } from './cluster.ts';
import type { Match } from './kube/kinds.ts';
import type { WorkQueue } from './kube/queue.ts';
import { conditionOf } from './kube/status.ts';
import { isOver, isQueued } from './match/state.ts';
import { scoreboardOf } from './match/status.ts';
import { LABELS } from './names.ts';
import { jobCondition, type Renders } from './renders.ts';
import { matchIdOf } from './resources/match.ts';

function notReady(match: Match): Sample[] {
  const ready = conditionOf(match, 'Ready');
  if (ready?.status !== 'False' || isOver(match) || isQueued(match) || match.spec.paused) return [];
  return [[{ match: matchIdOf(match), name: match.metadata.name, reason: ready.reason }, 1]];
}

/** `queues` are by controller. A standby has none, and knows nothing of the matches. */
export function operatorMetrics(
  { matches, jobs }: Pick<Caches, 'matches' | 'jobs'>,
  renders: Pick<Renders, 'waiting' | 'blockers'>,
  queues: ReadonlyMap<string, WorkQueue>,
): Family[] {
  const leader = gauge('meerkat_operator_leader', '1 while this operator reconciles.', [[{}, queues.size > 0]]);
  if (queues.size === 0) return [leader];
  const ofQueues = (figure: 'depth' | 'failing'): Sample[] =>
    [...queues].map(([controller, queue]) => [{ controller }, queue[figure]]);
  const failedJobs = jobs.all().filter((job) => jobCondition(job, 'Failed'));
  return [
    leader,
    gauge('meerkat_reconciles_queued', 'Resources waiting for a reconcile, or in one.', ofQueues('depth')),
    gauge('meerkat_reconciles_failing', 'Resources whose last reconcile failed.', ofQueues('failing')),
    ...matchCounts(matches.all().map(scoreboardOf)),
    gauge('meerkat_matches_queued', 'Matches that wait for a place.', [[{}, matches.all().filter(isQueued).length]]),
    gauge(
      'meerkat_match_not_ready',
      'Present for a Match that is not Ready, unless it is queued, done or has spec.paused.',
      matches.all().flatMap(notReady),
    ),
    gauge('meerkat_renders_queued', 'Matches that wait for a render Job.', [[{}, renders.waiting.length]]),
    gauge(
      'meerkat_render_blocked',
      'Present for a render that the cluster cannot run.',
      [...renders.blockers].map(([match, { reason }]) => [{ match, reason }, 1]),
    ),
    rendersFailed(failedJobs.flatMap(({ metadata }) => metadata.labels?.[LABELS.match] ?? [])),
  ];
}
