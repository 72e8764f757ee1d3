import { fingerprint } from '../../match/profile/fingerprint.ts';
import { BLOCKED_RETRY_MS, blockerOf, notYet, ready, trouble } from '../blocked.ts';
import type { Cluster } from '../cluster.ts';
import type { Controller } from '../controller.ts';
import { profileNamed, readCredentials } from '../credentials.ts';
import { keyOf } from '../kube/cache.ts';
import type { Metadata, Player } from '../kube/kinds.ts';
import { type ConditionUpdate, reportStatus } from '../kube/status.ts';
import { LABELS, playerNamespace } from '../names.ts';
import { isOverdue, podProblem } from '../pod-health.ts';
import type { PlayerStatus } from '../resources/player.ts';
import { closeNamespace } from '../tenancy.ts';
import { isPlaying, keepServices, servicesNeeded } from './services.ts';

/** The key for the namespaces of Players that are gone. No Player can have this name. */
const ORPHANS = '/orphans';

function readiness(running: number, needed: number): ConditionUpdate {
  if (needed === 0) return ready('Idle', 'the profile is valid, and no Experiment needs a service');
  return running < needed ? notYet('Starting', 'its services are starting') : ready('Serving', 'its services run');
}

/** Checks each Player, and runs as many services for it as the Experiments need. Its keys are names. */
export function playerController(cluster: Cluster, enqueue: (name: string) => void): Controller {
  const { players } = cluster;
  const needOf = ({ spec }: Player): number => servicesNeeded(cluster, spec.capabilities.playerName);

  players.on('change', ({ metadata }) => {
    enqueue(metadata.name);
    if (!players.get(keyOf(metadata))) enqueue(ORPHANS);
  });
  cluster.experiments.on('change', () => {
    for (const player of players.all()) {
      if (needOf(player) !== player.status?.servicesNeeded) enqueue(player.metadata.name);
    }
  });
  const enqueueOwner = ({ metadata: { labels } }: { metadata: Metadata }): void => {
    const [owner] = players.inGroup(labels?.[LABELS.player] ?? '');
    if (owner) enqueue(owner.metadata.name);
  };
  cluster.pods.on('change', enqueueOwner);
  cluster.namespaces.on('change', enqueueOwner);

  async function closeOrphans(): Promise<undefined> {
    for (const { metadata } of cluster.namespaces.all()) {
      const owner = metadata.labels?.[LABELS.player];
      if (owner && players.count(owner) === 0) await closeNamespace(cluster, metadata.name);
    }
  }

  async function reconcile(name: string): Promise<number | undefined> {
    if (name === ORPHANS) return closeOrphans();
    const player = players.get(keyOf({ name }));
    if (!player || player.metadata.deletionTimestamp) return undefined;
    const namespace = playerNamespace(player.metadata);
    const count = needOf(player);
    const inUse = count > 0 || isPlaying(cluster, player.spec.capabilities.playerName);
    const all = cluster.pods.inGroup(player.metadata.uid);
    const pods = all.filter(({ metadata }) => !metadata.deletionTimestamp);
    const status: Partial<PlayerStatus> = {
      namespace: inUse ? namespace : undefined,
      services: pods.filter((pod) => pod.status?.containerStatuses?.[0]?.ready).length,
      servicesNeeded: count,
    };

    async function serve(player: Player): Promise<void> {
      // A pod on a lost node would hold its namespace for ever, so the namespace waits until those are cleared.
      for (const pod of all.filter(isOverdue)) await cluster.kube.delete('Pod', pod.metadata, { force: true });
      if (!inUse && !all.some((pod) => podProblem(pod)?.reason === 'NodeSilent'))
        await closeNamespace(cluster, namespace);
      const profile = profileNamed(cluster, name);
      status.fingerprint = fingerprint(profile);
      const credentials = await readCredentials(cluster, { profile });
      if (inUse) await keepServices(cluster, player, { profile, credentials, count });
    }

    const problem = (await blockerOf(serve(player))) ?? pods.map(podProblem).find(Boolean);
    const update = problem ? trouble(problem) : readiness(status.services ?? 0, count);
    players.update(await reportStatus(cluster, player, status, [update]));
    return problem || inUse ? BLOCKED_RETRY_MS : undefined;
  }

  return { reconcile, keys: () => [ORPHANS, ...players.all().map(({ metadata }) => metadata.name)] };
}
