import type { Cluster } from '../cluster.ts';
import type { Controller } from '../controller.ts';
import type { Match, Metadata } from '../kube/kinds.ts';
import { reportStatus } from '../kube/status.ts';
import { FINALIZER, LABELS } from '../names.ts';
import { matchIdOf } from '../resources/match.ts';
import { admit } from './admit.ts';
import { play } from './play.ts';
import { sweepRenderJob } from './render.ts';
import { finalize, retire } from './retire.ts';
import { Scoreboards } from './scoreboards.ts';
import { MatchSlots } from './slots.ts';
import { isLive, isOver } from './state.ts';
import { type MatchUpdate, statusFields } from './status.ts';
import { Workloads } from './workloads.ts';

/** Takes each Match through admit, play, retire and finalize. Its keys are match ids. */
export function matchController(cluster: Cluster, enqueue: (id: string) => void): Controller {
  const { kube, matches } = cluster;
  const slots = new MatchSlots(matches);
  const workloads = new Workloads(cluster);
  const scoreboards = new Scoreboards(enqueue);

  matches.on('change', (match) => {
    enqueue(matchIdOf(match));
    for (const next of slots.nextInLine()) enqueue(matchIdOf(next));
  });
  const enqueueOwner = ({ metadata }: { metadata: Metadata }): void => {
    const id = metadata.labels?.[LABELS.match];
    if (id) enqueue(id);
  };
  cluster.pods.on('change', enqueueOwner);
  cluster.services.on('change', enqueueOwner);
  cluster.namespaces.on('change', enqueueOwner);
  cluster.jobs.on('change', enqueueOwner);

  function advance(match: Match): Promise<MatchUpdate> {
    if (isOver(match)) return retire(cluster, workloads, match);
    const launch = match.status?.launch;
    return launch ? play(cluster, { workloads, scoreboards }, match, launch) : admit(cluster, slots, match);
  }

  async function withFinalizer(match: Match): Promise<Match | undefined> {
    const { finalizers = [], resourceVersion } = match.metadata;
    if (finalizers.includes(FINALIZER)) return match;
    const metadata = { resourceVersion, finalizers: [...finalizers, FINALIZER] };
    return kube.patch('Match', match.metadata, { metadata });
  }

  async function reconcile(id: string): Promise<number | undefined> {
    const cached = matches.get(id);
    if (!cached || !isLive(cached) || cached.metadata.deletionTimestamp) scoreboards.forget(id);
    await sweepRenderJob(cluster, id);
    if (cached?.metadata.deletionTimestamp) return void (await finalize(cluster, workloads, cached));
    const match = cached && (await withFinalizer(cached));
    if (!match) return undefined;
    try {
      const outcome = await advance(match);
      matches.update(await reportStatus(cluster, match, statusFields(outcome), outcome.conditions));
      return outcome.againMs;
    } finally {
      slots.settle(match);
    }
  }

  return {
    reconcile,
    keys: () => [
      ...matches.all().map(matchIdOf),
      ...cluster.jobs.all().flatMap(({ metadata }) => metadata.labels?.[LABELS.match] ?? []),
    ],
  };
}
