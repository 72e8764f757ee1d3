import writeFileAtomic from 'write-file-atomic';
import { MatchDirectory } from '../../match/directory.ts';
import { BLOCKED_RETRY_MS } from '../blocked.ts';
import type { Cluster } from '../cluster.ts';
import type { Match } from '../kube/kinds.ts';
import { type ConditionUpdate, conditionOf } from '../kube/status.ts';
import { RENDERED, type Renders } from '../renders.ts';
import { alreadyPlayed, ended, type MatchUpdate, scoreboardOf } from './status.ts';
import type { Workloads } from './workloads.ts';

interface Parts {
  workloads: Workloads;
  renders: Renders;
}

/** Where the operator failed a match, the directory must say so too: it outlives the resource. */
async function recordFailure({ dataDirectory }: Cluster, match: Match): Promise<void> {
  const scoreboard = scoreboardOf(match);
  const directory = MatchDirectory.of(dataDirectory, scoreboard.match);
  if (!(await directory.manifest()) || (await directory.scoreboard())?.done) return;
  await writeFileAtomic(directory.scoreboardPath(), JSON.stringify(scoreboard));
}

/** Releases the pods, then has the match rendered. Undefined while the barrier is still exiting. */
async function windUp(
  cluster: Cluster,
  { workloads, renders }: Parts,
  match: Match,
): Promise<ConditionUpdate | undefined> {
  const rendered = conditionOf(match, 'Rendered');
  if (rendered?.status === 'True') return RENDERED;
  // That condition first appears once the pods are gone.
  if (!rendered && match.status?.launch) {
    if (!(await workloads.release(match.status.id))) return undefined;
    await recordFailure(cluster, match);
  }
  return renders.request(match);
}

/** A match that is done. It stays as a record, until its time to live is up. */
export async function retire(cluster: Cluster, parts: Parts, match: Match): Promise<MatchUpdate> {
  // Whatever applied it again would only do so once more, so it has no time to live.
  if (match.status?.sameAs) return alreadyPlayed(scoreboardOf(match), match.status.sameAs);
  const outcome = ended(scoreboardOf(match), match.status?.launch);
  const rendering = await windUp(cluster, parts, match);
  if (!rendering) return { ...outcome, againMs: BLOCKED_RETRY_MS };
  outcome.conditions.push(rendering);

  const ttl = match.spec.ttlSecondsAfterFinished ?? cluster.config.ttlSecondsAfterFinished;
  const finishedAt = conditionOf(match, 'Finished')?.lastTransitionTime;
  if (ttl === undefined || !finishedAt) return outcome;
  const leftMs = Date.parse(finishedAt) + ttl * 1000 - Date.now();
  if (leftMs > 0) return { ...outcome, againMs: leftMs };
  await cluster.kube.delete('Match', match.metadata);
  return outcome;
}
