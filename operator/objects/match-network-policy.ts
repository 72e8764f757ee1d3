import type { ClusterConfig } from '../config.ts';
import type { Draft, Match } from '../kube/kinds.ts';
import { HTTP_PORT, LABELS } from '../names.ts';
import { matchIdOf } from '../resources/match.ts';
import { matchMetadata, matchSelector } from './match-metadata.ts';

/** A barrier calls nobody. It hears its own drivers and the cluster's own services, such as the API and Prometheus. */
export function matchNetworkPolicy(config: ClusterConfig, match: Match): Draft<'NetworkPolicy'> {
  const id = matchIdOf(match);
  const ownDrivers = { namespaceSelector: { matchLabels: { [LABELS.match]: id } } };
  const players = { namespaceSelector: { matchLabels: { [LABELS.component]: 'player' } } };
  const noDrivers = { namespaceSelector: { matchExpressions: [{ key: LABELS.tenant, operator: 'DoesNotExist' }] } };
  return {
    kind: 'NetworkPolicy',
    metadata: matchMetadata(config, id),
    spec: {
      podSelector: { matchLabels: matchSelector(id) },
      policyTypes: ['Ingress', 'Egress'],
      ingress: [
        { from: [ownDrivers, ...(match.spec.experiment ? [players] : []), noDrivers], ports: [{ port: HTTP_PORT }] },
      ],
      egress: [],
    },
  };
}
