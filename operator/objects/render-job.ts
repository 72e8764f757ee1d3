import { MatchDirectory } from '../../match/directory.ts';
import type { ClusterConfig } from '../config.ts';
import type { Draft } from '../kube/kinds.ts';
import { LABELS, labelsOf, renderName } from '../names.ts';
import { container, DATA_DIRECTORY, DATA_MOUNT, podSpec, VOLUME_USER, withDataVolume } from './pod-parts.ts';

const KEEP_FAILED_SECONDS = 24 * 3600;

/** It has no owner, so it outlives a Match that is deleted the moment it is done. */
export function renderJob(config: ClusterConfig, id: string): Draft<'Job'> {
  const labels = labelsOf('render', { [LABELS.match]: id });
  const render = container(config, {
    name: 'render',
    image: config.rendererImage,
    args: ['render', MatchDirectory.of(DATA_DIRECTORY, id).root],
    resources: config.renderer.resources,
    volumeMounts: [DATA_MOUNT],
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
        metadata: { labels: { ...labels, ...VOLUME_USER } },
        spec: withDataVolume(
          config,
          podSpec(config, config.renderer, { containers: [render], restartPolicy: 'Never' }),
        ),
      },
    },
  };
}
