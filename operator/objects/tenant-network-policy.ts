import type { ClusterConfig } from '../config.ts';
import type { Draft } from '../kube/kinds.ts';
import { DRIVER } from '../names.ts';

/** A driver hears nobody. It reaches DNS, the `server` pods in the release's namespace, and model providers. */
export function tenantNetworkPolicy(
  config: ClusterConfig,
  namespace: string,
  server: { labels: Record<string, string>; port: number },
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
        { to: [{ namespaceSelector, podSelector: { matchLabels: server.labels } }], ports: [{ port: server.port }] },
        { ports: ['UDP', 'TCP'].map((protocol) => ({ protocol, port: 53 })) },
        ...config.drivers.egress,
      ],
    },
  };
}
