import type { ClusterConfig } from '../config.ts';
import type { Draft } from '../kube/kinds.ts';
import { DRIVER, HTTP_PORT } from '../names.ts';

/** A driver hears nobody. It reaches DNS, the release's pods that have these labels, and model providers. */
export function tenantNetworkPolicy(
  config: ClusterConfig,
  namespace: string,
  servers: Record<string, string>[],
): Draft<'NetworkPolicy'> {
  const namespaceSelector = { matchLabels: { 'kubernetes.io/metadata.name': config.namespace } };
  return {
    kind: 'NetworkPolicy',
    metadata: { name: DRIVER, namespace },
    spec: {
      podSelector: {},
      policyTypes: ['Ingress', 'Egress'],
      ingress: [],
      egress: [
        {
          to: servers.map((matchLabels) => ({ namespaceSelector, podSelector: { matchLabels } })),
          ports: [{ port: HTTP_PORT }],
        },
        { ports: ['UDP', 'TCP'].map((protocol) => ({ protocol, port: 53 })) },
        ...config.drivers.egress,
      ],
    },
  };
}
