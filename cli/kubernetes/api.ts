import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { createLogger } from '../../lib/log.ts';
import { loadKeys } from '../../lib/tokens/keys.ts';
import { matchCache } from '../../operator/cluster.ts';
import { Cache } from '../../operator/kube/cache.ts';
import { KubeClient } from '../../operator/kube/client.ts';
import type { OperatorOptions } from '../../operator/main.ts';
import { barrierUrlOf, findMatchPod } from '../../operator/match/workloads.ts';
import { LABELS } from '../../operator/names.ts';
import { KubernetesRuntime } from '../../operator/runtime.ts';
import { serveApi } from '../serve-api.ts';

/** A Service goes on sending to a pod for a moment after the pod is told to stop. */
const LEAVE_SERVICE_MS = 3000;
const DRAIN_MS = 10_000;

/** One replica of the API, on Match resources. Resolves once it has been told to stop and has drained. */
export async function runApi({ config, dataDirectory, port, stop }: OperatorOptions): Promise<void> {
  const stopped = once(stop, 'abort');
  const log = createLogger('api');
  const kube = new KubeClient();
  const keys = await loadKeys(dataDirectory);
  const matches = matchCache(kube);
  const pods = new Cache(kube, 'Pod', { namespace: config.namespace, labelSelector: `${LABELS.component}=match` });
  // A pod's own address works from the moment that it has one; a Service's follows later.
  const barrierUrl = (id: string): string | undefined => barrierUrlOf(findMatchPod({ pods, config }, id));
  const runtime = new KubernetesRuntime({ kube, matches, keys, dataDirectory, log, barrierUrl });
  await Promise.race([Promise.all([matches.start(log), pods.start(log)]), stopped]);
  if (stop.aborted) return;

  const server = await serveApi({ dataDirectory, runtime, keys, log, host: '0.0.0.0', port });
  log.info({ port }, 'serving');
  await stopped;
  await sleep(LEAVE_SERVICE_MS);
  await server.close(DRAIN_MS);
}
