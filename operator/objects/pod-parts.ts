import { hash } from 'node:crypto';
import type * as k8s from '@kubernetes/client-node';
import { SMALL_HEAP_FLAG } from '../../lib/package.ts';
import type { ClusterConfig, Workload } from '../config.ts';
import type { DraftMetadata } from '../kube/kinds.ts';
import { LABELS, SETTINGS_ANNOTATION } from '../names.ts';

export const DATA_DIRECTORY = '/data';
const DATA_VOLUME = 'data';

/**
 * Where our containers keep temporary files. A pod's containers share it, and it outlasts their restarts. An emptyDir
 * would do the same, but `kubectl drain` refuses to evict a pod that has one.
 */
export const SCRATCH = '/dev/shm';

/** Asks the cluster autoscaler and Karpenter to leave a long game's node alone. */
export const DO_NOT_EVICT = {
  'cluster-autoscaler.kubernetes.io/safe-to-evict': 'false',
  'karpenter.sh/do-not-disrupt': 'true',
};

/** The kubelet would expand `$(NAME)` in a user's text, which could pull a token into it. */
const literal = (text: string): string => text.replaceAll('$', '$$$$');

export const environment = (variables: Record<string, string>): k8s.V1EnvVar[] =>
  Object.entries(variables).map(([name, value]) => ({ name, value: literal(value) }));

/** A compile cache is of no use in a new pod, and one container could write to another's. */
const NODE_SETTINGS = { TMPDIR: SCRATCH, NODE_DISABLE_COMPILE_CACHE: '1' };
export const SMALL_HEAP = { NODE_OPTIONS: SMALL_HEAP_FLAG };

/** A container that meets Pod Security "restricted". Only a user's own image may write to its root, for its /tmp. */
export function container(
  config: ClusterConfig,
  workload: Workload,
  { env = [], ...fields }: k8s.V1Container,
  { isOurs = true } = {},
): k8s.V1Container {
  const variables = [...environment(isOurs ? NODE_SETTINGS : {}), ...env, ...(workload.env ?? [])];
  return {
    imagePullPolicy: config.imagePullPolicy,
    // A stranger's log may hold its token, so none of it is copied into the pod's status.
    terminationMessagePolicy: isOurs ? 'FallbackToLogsOnError' : 'File',
    securityContext: {
      allowPrivilegeEscalation: false,
      readOnlyRootFilesystem: isOurs,
      capabilities: { drop: ['ALL'] },
    },
    resources: workload.resources,
    env: [...new Map(variables.map((variable) => [variable.name, variable])).values()],
    ...fields,
  };
}

/** Differs once the chart's values would give this kind of pod another spec. */
function settingsDigest(config: ClusterConfig, workload: Workload): string {
  const { podSecurityContext, imagePullPolicy, imagePullSecrets, volume, rendererImage } = config;
  const settings = [workload, podSecurityContext, imagePullPolicy, imagePullSecrets, volume, rendererImage];
  return hash('sha256', JSON.stringify(settings)).slice(0, 16);
}

export function isOutdated(
  config: ClusterConfig,
  workload: Workload,
  pod: Pick<DraftMetadata, 'annotations'> = {},
): boolean {
  return pod.annotations?.[SETTINGS_ANNOTATION] !== settingsDigest(config, workload);
}

/** Adds the chart's labels and annotations for this kind of pod. */
export function podMetadata<Metadata extends Partial<DraftMetadata>>(
  config: ClusterConfig,
  workload: Workload,
  metadata: Metadata,
): Metadata {
  const digest = { [SETTINGS_ANNOTATION]: settingsDigest(config, workload) };
  return {
    ...metadata,
    labels: { ...workload.podLabels, ...metadata.labels },
    annotations: { ...metadata.annotations, ...workload.podAnnotations, ...digest },
  };
}

/** A pod with no credential for the API server, placed as the chart's values say. */
export function podSpec(
  config: ClusterConfig,
  { nodeSelector, tolerations, affinity, priorityClassName, runtimeClassName }: Workload,
  fields: k8s.V1PodSpec,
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
    ...fields,
  };
}

export const VOLUME_USER = { [LABELS.volumeUser]: 'true' };

/** One folder of the data volume, at its usual path. */
export function dataMount(subPath: string, { readOnly }: { readOnly: boolean }): k8s.V1VolumeMount {
  return { name: DATA_VOLUME, mountPath: `${DATA_DIRECTORY}/${subPath}`, subPath, readOnly };
}

/** Adds the data volume to a pod labelled VOLUME_USER. A ReadWriteOnce volume draws all such pods to one node. */
export function withDataVolume({ volume }: ClusterConfig, spec: k8s.V1PodSpec): k8s.V1PodSpec {
  const together = { labelSelector: { matchLabels: VOLUME_USER }, topologyKey: 'kubernetes.io/hostname' };
  const podAffinity = { requiredDuringSchedulingIgnoredDuringExecution: [together] };
  return {
    ...spec,
    volumes: [{ name: DATA_VOLUME, persistentVolumeClaim: { claimName: volume.claim } }],
    affinity: volume.singleNode ? { ...spec.affinity, podAffinity } : spec.affinity,
  };
}
