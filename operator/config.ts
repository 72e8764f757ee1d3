import type * as k8s from '@kubernetes/client-node';
import type { PolicyRule } from './kube/kinds.ts';

/** The chart's values for one kind of pod. */
export interface Workload {
  resources: k8s.V1ResourceRequirements;
  env?: k8s.V1EnvVar[];
  podLabels?: Record<string, string>;
  podAnnotations?: Record<string, string>;
  nodeSelector?: Record<string, string>;
  tolerations?: k8s.V1Toleration[];
  affinity?: k8s.V1Affinity;
  priorityClassName?: string;
  runtimeClassName?: string;
}

/** What the chart tells the operator and the API, as JSON in a file. The chart's values schema has checked it. */
export interface ClusterConfig {
  /** The release's, which holds the volume, match pods and render Jobs. */
  namespace: string;
  image: string;
  rendererImage: string;
  imagePullPolicy: string;
  imagePullSecrets: string[];
  keysSecret: string;
  /** Where pods reach the API, and where drivers outside the cluster do. */
  apiUrl: string;
  publicUrl: string;
  /** The chart's own Redis. MEERKAT_REDIS_URL names another. */
  redisHost: string;
  volume: { claim: string; singleNode: boolean };
  podSecurityContext: k8s.V1PodSecurityContext;
  ttlSecondsAfterFinished?: number;
  keepVideosDays?: number;
  match: Workload & { engineResources: k8s.V1ResourceRequirements };
  renderer: Workload & { experiments: boolean; parallelism: number };
  drivers: Workload & { egress: PolicyRule[]; namespaceLabels?: Record<string, string> };
}
