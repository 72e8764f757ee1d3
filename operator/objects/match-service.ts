import type { ClusterConfig } from '../config.ts';
import type { Draft } from '../kube/kinds.ts';
import { HTTP_PORT, matchName } from '../names.ts';
import { matchMetadata, matchSelector } from './match-metadata.ts';

export const matchServiceUrl = ({ namespace }: ClusterConfig, id: string): string =>
  `http://${matchName(id)}.${namespace}.svc:${HTTP_PORT}`;

/** The drivers' address for the barrier, which outlasts its pod. */
export function matchService(config: ClusterConfig, id: string): Draft<'Service'> {
  return {
    kind: 'Service',
    metadata: matchMetadata(config, id),
    spec: {
      selector: matchSelector(id),
      ports: [{ name: 'http', port: HTTP_PORT }],
      // A barrier that is not ready says so itself, with 503 and Retry-After.
      publishNotReadyAddresses: true,
    },
  };
}
