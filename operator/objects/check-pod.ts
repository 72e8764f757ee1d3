import type { Profile } from '../../match/profile/schema.ts';
import type { ClusterConfig } from '../config.ts';
import type { Draft, DraftMetadata } from '../kube/kinds.ts';
import { driverPodSpec, profileEnvironment } from './driver-pod.ts';
import { podMetadata } from './pod-parts.ts';

/** Runs `meerkat check` once, as a driver would run. The result comes back as its container's termination message. */
export function checkPod(config: ClusterConfig, metadata: DraftMetadata, profile: Profile): Draft<'Pod'> {
  const args = ['check', '--json', '--result-file', '/dev/termination-log'];
  const spec = driverPodSpec(config, { image: config.image, args, env: profileEnvironment(profile) });
  return {
    kind: 'Pod',
    metadata: podMetadata(config, config.drivers, metadata),
    spec: { ...spec, restartPolicy: 'Never' },
  };
}
