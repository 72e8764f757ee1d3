import type { V1Container, V1EnvVar, V1PodSpec } from '@kubernetes/client-node';
import type { Profile } from '../../match/profile/schema.ts';
import type { ClusterConfig } from '../config.ts';
import type { Draft, DraftMetadata } from '../kube/kinds.ts';
import { DRIVER } from '../names.ts';
import type { Tenant } from '../resources/match.ts';
import { container, DO_NOT_EVICT, environment, podSpec } from './pod-parts.ts';

export const profileEnvironment = (profile: Profile): V1EnvVar[] =>
  environment({ MEERKAT_PROFILE: JSON.stringify(profile) });

/** A pod whose one credential is its namespace's Secret. */
export function driverPodSpec(config: ClusterConfig, program: Partial<V1Container>): V1PodSpec {
  const driver = container(config, {
    name: DRIVER,
    envFrom: [{ secretRef: { name: DRIVER } }],
    resources: config.drivers.resources,
    ...program,
  });
  return podSpec(config, config.drivers, {
    containers: [driver],
    serviceAccountName: DRIVER,
    terminationGracePeriodSeconds: 5,
  });
}

function programOf(meerkatImage: string, { policy, profile, image, command, args }: Tenant): Partial<V1Container> {
  if (policy) return { image: meerkatImage, args: ['drive', '--policy', policy] };
  if (profile) return { image: meerkatImage, args: ['drive'], env: profileEnvironment(profile) };
  // A stranger's log may hold its token, so none of it is copied into the pod's status.
  return { image, command, args, env: environment({ HOME: '/tmp' }), terminationMessagePolicy: 'File' };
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
    metadata: { ...metadata, annotations: DO_NOT_EVICT },
    spec: { ...driverPodSpec(config, programOf(meerkatImage, tenant)), restartPolicy: 'OnFailure' },
  };
}
