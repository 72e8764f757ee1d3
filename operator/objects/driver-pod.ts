import type { V1Container, V1EnvVar, V1PodSpec } from '@kubernetes/client-node';
import type { Profile } from '../../match/profile/schema.ts';
import type { ClusterConfig } from '../config.ts';
import type { Draft, DraftMetadata } from '../kube/kinds.ts';
import { DRIVER } from '../names.ts';
import type { Tenant } from '../resources/match.ts';
import { container, DO_NOT_EVICT, environment, podMetadata, podSpec } from './pod-parts.ts';

export const profileEnvironment = (profile: Profile): V1EnvVar[] =>
  environment({ MEERKAT_PROFILE: JSON.stringify(profile) });

/** A pod whose one credential is its namespace's Secret. */
export function driverPodSpec(config: ClusterConfig, program: Partial<V1Container>, isOurs = true): V1PodSpec {
  const fields = { name: DRIVER, envFrom: [{ secretRef: { name: DRIVER } }], ...program };
  return podSpec(config, config.drivers, {
    containers: [container(config, config.drivers, fields, { isOurs })],
    serviceAccountName: DRIVER,
    terminationGracePeriodSeconds: 5,
  });
}

function programOf(meerkatImage: string, { policy, profile, image, command, args }: Tenant): Partial<V1Container> {
  if (policy) return { image: meerkatImage, args: ['drive', '--policy', policy] };
  if (profile && !image) return { image: meerkatImage, args: ['drive'], env: profileEnvironment(profile) };
  return { image, command, args, env: environment({ HOME: '/tmp' }) };
}

/** It is restarted after a crash, and exits 0 once its seat is over. */
export function driverPod(
  config: ClusterConfig,
  metadata: DraftMetadata,
  meerkatImage: string,
  tenant: Tenant,
): Draft<'Pod'> {
  return {
    kind: 'Pod',
    metadata: podMetadata(config, config.drivers, { ...metadata, annotations: DO_NOT_EVICT }),
    spec: { ...driverPodSpec(config, programOf(meerkatImage, tenant), !tenant.image), restartPolicy: 'OnFailure' },
  };
}
