import { type Cluster, matchCache } from './cluster.ts';
import { Cache } from './kube/cache.ts';
import { KubeClient } from './kube/client.ts';
import { barrierUrlOf, findMatchPod } from './match/workloads.ts';
import { LABELS } from './names.ts';
import { KubernetesRuntime } from './runtime.ts';

/** The runtime of one API replica. Resolves once it has read every Match and match pod. */
export async function watchedRuntime(
  options: Pick<Cluster, 'config' | 'keys' | 'dataDirectory' | 'log'>,
): Promise<KubernetesRuntime> {
  const { config, log } = options;
  const kube = new KubeClient();
  const matches = matchCache(kube);
  const pods = new Cache(kube, 'Pod', { namespace: config.namespace, labelSelector: `${LABELS.component}=match` });
  // A pod's own address works from the moment that it has one; a Service's follows later.
  const barrierUrl = (id: string): string | undefined => barrierUrlOf(findMatchPod({ pods, config }, id));
  const runtime = new KubernetesRuntime({ ...options, kube, matches, barrierUrl });
  await Promise.all([matches.start(log), pods.start(log)]);
  return runtime;
}
