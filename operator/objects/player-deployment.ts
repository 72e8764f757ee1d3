import type { Profile } from '../../match/profile/schema.ts';
import type { ClusterConfig } from '../config.ts';
import type { Draft, DraftMetadata } from '../kube/kinds.ts';
import { driverPodSpec, profileEnvironment } from './driver-pod.ts';
import { DO_NOT_EVICT, podMetadata, SCRATCH } from './pod-parts.ts';

/** One pod for each service, so that no two roles ever share one. */
export function playerDeployment(
  config: ClusterConfig,
  { labels, ...metadata }: DraftMetadata,
  profile: Profile,
  replicas: number,
): Draft<'Deployment'> {
  // The file outlasts a container's restarts, so a pod pays for its check once.
  const args = ['player', '--direct', '--result-file', `${SCRATCH}/check.json`];
  const service = { image: config.image, args, env: profileEnvironment(profile) };
  return {
    kind: 'Deployment',
    metadata: { ...metadata, labels },
    spec: {
      replicas,
      selector: { matchLabels: labels },
      template: {
        metadata: podMetadata(config, config.drivers, { labels, annotations: DO_NOT_EVICT }),
        spec: driverPodSpec(config, service),
      },
    },
  };
}
