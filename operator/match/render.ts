import type { V1JobCondition } from '@kubernetes/client-node';
import { MatchDirectory } from '../../match/directory.ts';
import { renderState } from '../../match/recap/media.ts';
import type { Cluster } from '../cluster.ts';
import { keyOf } from '../kube/cache.ts';
import type { Match, Stored } from '../kube/kinds.ts';
import type { ConditionUpdate } from '../kube/status.ts';
import { renderName } from '../names.ts';
import { renderJob } from '../objects/render-job.ts';
import { podProblem } from '../pod-health.ts';
import { matchIdOf } from '../resources/match.ts';

const update = (reason: string, message: string, more: Partial<ConditionUpdate> = {}): ConditionUpdate => ({
  type: 'Rendered',
  holds: false,
  reason,
  message,
  ...more,
});

export const RENDERED = update('Rendered', 'the recap, page and videos are written', { holds: true });
export const RENDERING = update('Rendering', 'the render Job is running');
export const SKIPPED = update('RenderSkipped', 'the match never started, or spec.render is false');

export const jobCondition = (job: Stored<'Job'> | undefined, type: string): V1JobCondition | undefined =>
  job?.status?.conditions?.find((condition) => condition.type === type && condition.status === 'True');

const findJob = ({ jobs, config }: Cluster, id: string): Stored<'Job'> | undefined =>
  jobs.get(keyOf({ namespace: config.namespace, name: renderName(id) }));

/** Has a match rendered whose barrier has exited, and says how that is going. */
export async function render(cluster: Cluster, match: Match): Promise<ConditionUpdate> {
  const id = matchIdOf(match);
  const directory = MatchDirectory.of(cluster.dataDirectory, id);
  if (!match.spec.render || !(await directory.manifest())) return SKIPPED;
  const result = await renderState(directory);
  const job = findJob(cluster, id);
  if (result.state === 'rendered' || jobCondition(job, 'Complete')) return RENDERED;
  if (!job) {
    await cluster.kube.ensure(renderJob(cluster.config, id));
    return RENDERING;
  }
  const failure = jobCondition(job, 'Failed');
  if (failure) {
    const cause = result.state === 'failed' ? result.error : failure.message;
    return update('RenderFailed', `delete the Job ${job.metadata.name} to try again: ${cause}`, { warning: true });
  }
  const problem = cluster.pods
    .all()
    .filter(({ metadata }) => metadata.ownerReferences?.[0]?.uid === job.metadata.uid)
    .map(podProblem)
    .find(Boolean);
  return problem ? update(problem.reason, problem.message, { warning: true }) : RENDERING;
}

/** A Job that failed stays for its log. */
export async function sweepRenderJob(cluster: Cluster, id: string): Promise<void> {
  const job = findJob(cluster, id);
  if (job && jobCondition(job, 'Complete')) await cluster.kube.delete('Job', job.metadata);
}
