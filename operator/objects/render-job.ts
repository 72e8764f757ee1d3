import type { ClusterConfig } from '../config.ts';
import type { Draft } from '../kube/kinds.ts';
import { LABELS, labelsOf, renderName } from '../names.ts';
import {
  container,
  dataMount,
  environment,
  podMetadata,
  podSpec,
  SMALL_HEAP,
  VOLUME_USER,
  withDataVolume,
} from './pod-parts.ts';

const KEEP_FAILED_SECONDS = 24 * 3600;

export function renderJob(config: ClusterConfig, id: string): Draft<'Job'> {
  const { renderer } = config;
  const labels = labelsOf('render', { [LABELS.match]: id });
  const own = dataMount(`matches/${id}`, { readOnly: false });
  const render = container(config, renderer, {
    name: 'render',
    image: config.rendererImage,
    args: ['render', own.mountPath],
    env: environment(SMALL_HEAP),
    // A resumed match's recap names who played its sources.
    volumeMounts: [dataMount('matches', { readOnly: true }), own],
  });
  return {
    kind: 'Job',
    metadata: { name: renderName(id), namespace: config.namespace, labels },
    spec: {
      backoffLimit: 4,
      podFailurePolicy: {
        rules: [{ action: 'Ignore', onPodConditions: [{ type: 'DisruptionTarget', status: 'True' }] }],
      },
      ttlSecondsAfterFinished: KEEP_FAILED_SECONDS,
      template: {
        metadata: podMetadata(config, renderer, { labels: { ...labels, ...VOLUME_USER } }),
        spec: withDataVolume(config, podSpec(config, renderer, { containers: [render], restartPolicy: 'Never' })),
      },
    },
  };
}
