import writeFileAtomic from 'write-file-atomic';
import { MatchDirectory } from '../../match/directory.ts';
import type { Cluster } from '../cluster.ts';
import type { Match } from '../kube/kinds.ts';
import { type ConditionUpdate, conditionOf } from '../kube/status.ts';
import { FINALIZER } from '../names.ts';
import { RENDERED, render } from './render.ts';
import { isOver } from './state.ts';
import { ended, type MatchUpdate, scoreboardOf } from './status.ts';
import type { Workloads } from './workloads.ts';

/** Where the operator failed a match, the directory must say so too: it outlives the resource. */
async function recordFailure({ dataDirectory }: Cluster, match: Match): Promise<void> {
  const scoreboard = scoreboardOf(match);
  const directory = MatchDirectory.of(dataDirectory, scoreboard.match);
  if (!isOver(match) || !(await directory.manifest()) || (await directory.scoreboard())?.done) return;
  await writeFileAtomic(directory.scoreboardPath(), JSON.stringify(scoreboard));
}

/** Releases the pods, then renders. Undefined while the barrier is still exiting. */
async function windUp(cluster: Cluster, workloads: Workloads, match: Match): Promise<ConditionUpdate | undefined> {
  const rendered = conditionOf(match, 'Rendered');
  if (rendered?.status === 'True') return RENDERED;
  // That condition first appears once the pods are gone.
  if (!rendered && match.status?.launch) {
    if (!(await workloads.release(match))) return undefined;
    await recordFailure(cluster, match);
  }
  return render(cluster, match);
}

/** A match that is done. It stays as a record, until its time to live is up. */
export async function retire(cluster: Cluster, workloads: Workloads, match: Match): Promise<MatchUpdate> {
  const outcome = ended(scoreboardOf(match), match.status?.launch);
  const rendering = await windUp(cluster, workloads, match);
  if (rendering) outcome.conditions.push(rendering);

  const ttl = match.spec.ttlSecondsAfterFinished ?? cluster.config.ttlSecondsAfterFinished;
  const finishedAt = conditionOf(match, 'Finished')?.lastTransitionTime;
  if (ttl === undefined || !finishedAt) return outcome;
  const leftMs = Date.parse(finishedAt) + ttl * 1000 - Date.now();
  if (leftMs > 0) return { ...outcome, againMs: leftMs };
  await cluster.kube.delete('Match', match.metadata);
  return outcome;
}

/** A match that is being deleted. It goes once its barrier has exited and its render Job exists. */
export async function finalize(cluster: Cluster, workloads: Workloads, match: Match): Promise<void> {
  const { finalizers = [], resourceVersion } = match.metadata;
  if (!finalizers.includes(FINALIZER) || !(await windUp(cluster, workloads, match))) return;
  const metadata = { resourceVersion, finalizers: finalizers.filter((name) => name !== FINALIZER) };
  await cluster.kube.patch('Match', match.metadata, { metadata });
}
