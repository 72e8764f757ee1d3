import type { ClusterConfig } from '../config.ts';
import type { Draft, Match } from '../kube/kinds.ts';
import { HTTP_PORT } from '../names.ts';
import { type Launch, matchIdOf } from '../resources/match.ts';
import { matchMetadata } from './match-metadata.ts';
import {
  container,
  DATA_DIRECTORY,
  DATA_MOUNT,
  DO_NOT_EVICT,
  environment,
  podSpec,
  VOLUME_USER,
  withDataVolume,
} from './pod-parts.ts';

const ENGINE_MOUNT = { name: 'engine', mountPath: '/run/engine' };

/** Freeciv and its barrier. The engine listens on loopback, and has neither the data volume nor any key. */
export function matchPod(config: ClusterConfig, match: Match, launch: Launch, publicKeyPem: string): Draft<'Pod'> {
  const metadata = matchMetadata(config, match);
  const httpGet = { path: '/healthz', port: 'http' };
  const freeciv = container(config, {
    name: 'freeciv',
    image: launch.image,
    args: ['engine', ENGINE_MOUNT.mountPath],
    resources: config.match.engineResources,
    volumeMounts: [ENGINE_MOUNT],
  });
  const barrier = container(config, {
    name: 'barrier',
    image: launch.image,
    args: ['barrier', '--host', '0.0.0.0', '--port', String(HTTP_PORT), '--engine', ENGINE_MOUNT.mountPath],
    env: environment({
      MEERKAT_DATA: DATA_DIRECTORY,
      MEERKAT_MATCH: matchIdOf(match),
      [launch.spec ? 'MEERKAT_SPEC' : 'MEERKAT_ORDER']: JSON.stringify(launch.spec ?? launch.order),
      MEERKAT_HEARTBEAT: '1',
      MEERKAT_MATCH_PUBLIC_KEY: publicKeyPem,
    }),
    ports: [{ name: 'http', containerPort: HTTP_PORT }],
    resources: config.match.resources,
    volumeMounts: [ENGINE_MOUNT, DATA_MOUNT],
    startupProbe: { httpGet, periodSeconds: 1, timeoutSeconds: 5, failureThreshold: 600 },
    livenessProbe: { httpGet, periodSeconds: 20, timeoutSeconds: 10, failureThreshold: 6 },
  });
  const spec = podSpec(config, config.match, {
    // They start in this order, and the barrier has more to load.
    containers: [barrier, freeciv],
    volumes: [{ name: ENGINE_MOUNT.name, emptyDir: {} }],
  });
  return {
    kind: 'Pod',
    metadata: {
      ...metadata,
      labels: { ...metadata.labels, ...VOLUME_USER },
      annotations: { ...DO_NOT_EVICT, 'kubectl.kubernetes.io/default-container': barrier.name },
    },
    spec: withDataVolume(config, spec),
  };
}
