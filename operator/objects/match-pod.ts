import type { ClusterConfig } from '../config.ts';
import type { Draft, Match } from '../kube/kinds.ts';
import { hasBegun } from '../match/state.ts';
import { HTTP_PORT } from '../names.ts';
import { type Launch, matchIdOf } from '../resources/match.ts';
import { matchMetadata } from './match-metadata.ts';
import {
  container,
  DATA_DIRECTORY,
  DO_NOT_EVICT,
  dataMount,
  environment,
  podMetadata,
  podSpec,
  SCRATCH,
  SMALL_HEAP,
  VOLUME_USER,
  withDataVolume,
} from './pod-parts.ts';

/** Freeciv and its barrier. The engine listens on loopback, and has neither the data volume nor any key. */
export function matchPod(config: ClusterConfig, match: Match, launch: Launch, publicKeyPem: string): Draft<'Pod'> {
  const id = matchIdOf(match);
  const metadata = matchMetadata(config, id);
  // A resumed match copies its source's past before its first turn, and needs it no longer.
  const source = !hasBegun(match) && (launch.spec?.resumedFrom ?? match.spec.resume?.match);
  const httpGet = { path: '/healthz', port: 'http' };
  const freeciv = container(config, config.match, {
    name: 'freeciv',
    image: launch.image,
    args: ['engine', SCRATCH],
    resources: config.match.engineResources,
  });
  const barrier = container(config, config.match, {
    name: 'barrier',
    image: launch.image,
    args: ['barrier', '--host', '0.0.0.0', '--port', String(HTTP_PORT), '--engine', SCRATCH],
    env: environment({
      ...SMALL_HEAP,
      MEERKAT_DATA: DATA_DIRECTORY,
      MEERKAT_MATCH: id,
      MEERKAT_POD_TIME: String(Date.now()),
      [launch.spec ? 'MEERKAT_SPEC' : 'MEERKAT_ORDER']: JSON.stringify(launch.spec ?? launch.order),
      MEERKAT_HEARTBEAT: '1',
      MEERKAT_MATCH_PUBLIC_KEY: publicKeyPem,
    }),
    ports: [{ name: 'http', containerPort: HTTP_PORT }],
    volumeMounts: [
      dataMount(`matches/${id}`, { readOnly: false }),
      ...(source ? [dataMount(`matches/${source}`, { readOnly: true })] : []),
    ],
    startupProbe: { httpGet, periodSeconds: 1, timeoutSeconds: 5, failureThreshold: 600 },
    livenessProbe: { httpGet, periodSeconds: 20, timeoutSeconds: 10, failureThreshold: 6 },
  });
  const spec = podSpec(config, config.match, {
    // They start in this order, and the barrier has more to load.
    containers: [barrier, freeciv],
  });
  return {
    kind: 'Pod',
    metadata: podMetadata(config, config.match, {
      ...metadata,
      labels: { ...metadata.labels, ...VOLUME_USER },
      annotations: { ...DO_NOT_EVICT, 'kubectl.kubernetes.io/default-container': barrier.name },
    }),
    spec: withDataVolume(config, spec),
  };
}
