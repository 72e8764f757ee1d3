import { BLOCKED_RETRY_MS } from '../blocked.ts';
import type { Cluster } from '../cluster.ts';
import type { Controller } from '../controller.ts';
import type { Match, Metadata } from '../kube/kinds.ts';
import { reportStatus } from '../kube/status.ts';
import { LABELS, OLD_FINALIZER } from '../names.ts';
import type { Renders } from '../renders.ts';
import { matchIdOf } from '../resources/match.ts';
import { admit } from './admit.ts';
import { recordApplication } from './applied.ts';
import { closeChecks } from './checks.ts';
import { Deadlines } from './deadlines.ts';
import { play } from './play.ts';
import { retire } from './retire.ts';
import { Scoreboards } from './scoreboards.ts';
import { MatchSlots } from './slots.ts';
import { isLive, isOver } from './state.ts';
import { type MatchUpdate, statusFields } from './status.ts';
import { Workloads } from './workloads.ts';

/**
 * Takes each Match through admit, play and retire, and clears up after one that is gone. Its keys are match ids.
 * A Match has no finalizer, so deleting it never waits for the operator.
 */
export function matchController(cluster: Cluster, renders: Renders, enqueue: (id: string) => void): Controller {
  const { kube, matches, pods, services, namespaces, jobs } = cluster;
  const slots = new MatchSlots(matches);
  const workloads = new Workloads(cluster, renders.requests);
  const scoreboards = new Scoreboards(enqueue);
  const parts = { workloads, scoreboards, renders, deadlines: new Deadlines(cluster) };

  matches.on('change', (match) => {
    enqueue(matchIdOf(match));
    for (const next of slots.nextInLine()) enqueue(matchIdOf(next));
  });
  const enqueueOwner = ({ metadata }: { metadata: Metadata }): void => {
    const id = metadata.labels?.[LABELS.match];
    if (id) enqueue(id);
  };
  pods.on('change', enqueueOwner);
  services.on('change', enqueueOwner);
  namespaces.on('change', enqueueOwner);
  jobs.on('change', enqueueOwner);
  renders.on('change', enqueue);

  async function advance(match: Match): Promise<MatchUpdate> {
    if (match.status?.launch || isOver(match)) await closeChecks(cluster, matchIdOf(match));
    if (isOver(match)) return retire(cluster, parts, match);
    const launch = match.status?.launch;
    return launch ? play(cluster, parts, match, launch) : admit(cluster, slots, match);
  }

  /** Version 0.1 relied on a finalizer for what is now noted on the volume. */
  async function upgrade(match: Match): Promise<void> {
    const { finalizers = [], resourceVersion, deletionTimestamp } = match.metadata;
    if (match.status?.launch) await recordApplication(cluster.dataDirectory, match);
    if (match.spec.render && (deletionTimestamp || isLive(match))) await renders.requests.add(matchIdOf(match));
    const metadata = { resourceVersion, finalizers: finalizers.filter((name) => name !== OLD_FINALIZER) };
    await kube.patch('Match', match.metadata, { metadata });
  }

  async function reconcile(id: string): Promise<number | undefined> {
    const match = matches.get(id);
    if (match?.metadata.finalizers?.includes(OLD_FINALIZER)) return void (await upgrade(match));
    if (!match || !isLive(match) || match.metadata.deletionTimestamp) scoreboards.forget(id);
    if (!match || match.metadata.deletionTimestamp) {
      if (!(await workloads.release(id))) return BLOCKED_RETRY_MS;
      return void renders.emit('wake');
    }
    try {
      const outcome = await advance(match);
      matches.update(await reportStatus(cluster, match, statusFields(outcome), outcome.conditions));
      return outcome.againMs;
    } finally {
      slots.settle(match);
    }
  }

  const idsIn = (objects: { metadata: Metadata }[]): string[] =>
    objects.flatMap(({ metadata }) => metadata.labels?.[LABELS.match] ?? []);
  return {
    reconcile,
    keys: () => [...matches.all().map(matchIdOf), ...idsIn([...pods.all(), ...services.all(), ...namespaces.all()])],
  };
}
