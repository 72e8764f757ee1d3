import type * as k8s from '@kubernetes/client-node';
import type { ClusterConfig, Workload } from '../config.ts';
import { LABELS } from '../names.ts';

export const DATA_DIRECTORY = '/data';
export const DATA_MOUNT: k8s.V1VolumeMount = { name: 'data', mountPath: DATA_DIRECTORY };

/** Asks the cluster autoscaler and Karpenter to leave a long game's node alone. */
export const DO_NOT_EVICT = {
  'cluster-autoscaler.kubernetes.io/safe-to-evict': 'false',
  'karpenter.sh/do-not-disrupt': 'true',
};

/** The kubelet would expand `$(NAME)` in a user's text, which could pull a token into it. */
const literal = (text: string): string => text.replaceAll('$', '$$$$');

export const environment = (variables: Record<string, string>): k8s.V1EnvVar[] =>
  Object.entries(variables).map(([name, value]) => ({ name, value: literal(value) }));

/** A container that meets Pod Security "restricted", with only /tmp to write to. */
export function container(config: ClusterConfig, { volumeMounts = [], ...fields }: k8s.V1Container): k8s.V1Container {
  return {
    imagePullPolicy: config.imagePullPolicy,
    terminationMessagePolicy: 'FallbackToLogsOnError',
    securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: ['ALL'] } },
    volumeMounts: [{ name: 'tmp', mountPath: '/tmp' }, ...volumeMounts],
    ...fields,
  };
}

/** A pod with no credential for the API server, placed as the chart's values say. */
export function podSpec(
  config: ClusterConfig,
  { nodeSelector, tolerations, affinity, priorityClassName, runtimeClassName }: Workload,
  { volumes = [], ...fields }: k8s.V1PodSpec,
): k8s.V1PodSpec {
  return {
    automountServiceAccountToken: false,
    enableServiceLinks: false,
    imagePullSecrets: config.imagePullSecrets.map((name) => ({ name })),
    securityContext: config.podSecurityContext,
    nodeSelector,
    tolerations,
    affinity,
    priorityClassName,
    runtimeClassName,
    volumes: [{ name: 'tmp', emptyDir: {} }, ...volumes],
    ...fields,
  };
}

export const VOLUME_USER = { [LABELS.volumeUser]: 'true' };

/** Adds the data volume to a pod labelled VOLUME_USER. A ReadWriteOnce volume draws all such pods to one node. */
export function withDataVolume({ volume }: ClusterConfig, spec: k8s.V1PodSpec): k8s.V1PodSpec {
  const together = { labelSelector: { matchLabels: VOLUME_USER }, topologyKey: 'kubernetes.io/hostname' };
  const podAffinity = { requiredDuringSchedulingIgnoredDuringExecution: [together] };
  return {
    ...spec,
    volumes: [...(spec.volumes ?? []), { name: DATA_MOUNT.name, persistentVolumeClaim: { claimName: volume.claim } }],
    affinity: volume.singleNode ? { ...spec.affinity, podAffinity } : spec.affinity,
  };
}
