import { LRUCache } from 'lru-cache';
import { type BarrierAddress, settleDeadline } from '../../match/barrier-client.ts';
import type { Scoreboard } from '../../match/scoreboard.ts';
import type { Cluster } from '../cluster.ts';
import type { Pod } from '../kube/kinds.ts';
import { isAway, overranItsDisk } from '../pod-health.ts';
import type { Launch } from '../resources/match.ts';
import { keepDriverLog } from './driver-logs.ts';
import { hasDriver } from './launch.ts';
import { findDriverPod } from './workloads.ts';

/** Kubernetes has marked a silent node well within this time, so a pod that is still Ready after it does run. */
const SILENT_NODE_MS = 120_000;
/** An Experiment pauses a match well within this time of losing one of its services. */
const LOST_SERVICE_MS = 15_000;

/** Decides for each seat that pods play whether its silence is its own fault. Without this word it is never DNF. */
export class Deadlines {
  private readonly passedAt = new LRUCache<string, number>({ max: 10_000 });
  /** Seats that get no new deadline this turn, or a driver could have itself evicted for ever. */
  private readonly overran = new LRUCache<string, true>({ max: 10_000 });
  private readonly cluster: Cluster;

  constructor(cluster: Cluster) {
    this.cluster = cluster;
  }

  async settle(
    barrier: BarrierAddress,
    { waiting, paused, turn }: Scoreboard,
    { spec, tenants }: Launch,
  ): Promise<void> {
    // A barrier of version 0.1 decides by itself.
    if (!spec) return;
    const decide = (seat: number, action: 'expire' | 'restart'): Promise<void> =>
      settleDeadline(barrier, this.cluster.keys.match, { seat, action });

    for (const { seat, deadlineSeconds: left } of waiting) {
      const pods = tenants
        .filter((tenant) => tenant.seat === seat && hasDriver(tenant))
        .map((tenant) => findDriverPod(this.cluster, tenant));
      const key = `${barrier.id} ${seat} ${turn}`;
      if (left > 0 || paused) this.passedAt.delete(key);
      if (pods.some(overranItsDisk)) this.overran.set(key, true);
      if (pods.some(isAway)) {
        // Time ran before anyone knew, and the next pod begins its turn's work again.
        if (left < spec.turnDeadlineSeconds && !this.overran.has(key)) await decide(seat, 'restart');
      } else if (left === 0 && !paused && spec.seats[seat]?.isolation === 'namespace') {
        const present = pods.filter((pod) => !!pod);
        if (await this.isOwnFault(key, present)) await decide(seat, 'expire');
      }
    }
  }

  private async isOwnFault(key: string, pods: Pod[]): Promise<boolean> {
    const since = this.passedAt.get(key) ?? performance.now();
    this.passedAt.set(key, since);
    const waitedMs = performance.now() - since;
    if (pods.length === 0) return waitedMs > LOST_SERVICE_MS;
    // A log comes from the pod's node, so one that arrives shows that the node is up at this moment.
    const answers = await Promise.all(pods.map((pod) => keepDriverLog(this.cluster, pod)));
    return answers.every(Boolean) || waitedMs > SILENT_NODE_MS;
  }
}
