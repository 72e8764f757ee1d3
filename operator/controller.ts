import type { Cluster } from './cluster.ts';
import { KubeError } from './kube/client.ts';
import { type Reconcile, WorkQueue } from './kube/queue.ts';

/** Every key is looked at this often, whatever the watches said. */
const RESYNC_MS = 60_000;

export interface Controller {
  reconcile: Reconcile;
  keys(): string[];
}

/** Subscribes to the caches, and calls `enqueue` with each key that a change concerns. */
export type ControllerFactory = (cluster: Cluster, enqueue: (key: string) => void) => Controller;

/** Runs a controller on caches that are already filled. */
export function runController(cluster: Cluster, name: string, create: ControllerFactory): WorkQueue {
  const queue = new WorkQueue(
    async (key) => {
      const againMs = await controller.reconcile(key);
      return againMs !== undefined && againMs < RESYNC_MS ? againMs : undefined;
    },
    (key, error) => {
      // A conflict only means that the cache was a step behind.
      if (error instanceof KubeError && [404, 409].includes(error.status)) return;
      cluster.log.warn({ controller: name, key, err: error }, 'reconcile failed; it will be retried');
    },
  );
  const controller = create(cluster, (key) => queue.add(key));
  const resync = (): void => {
    for (const key of controller.keys()) queue.add(key);
  };
  resync();
  setInterval(resync, RESYNC_MS).unref();
  return queue;
}
