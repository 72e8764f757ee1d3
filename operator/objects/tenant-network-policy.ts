import type { ClusterConfig } from '../config.ts';
import type { Draft } from '../kube/kinds.ts';
import { DRIVER, HTTP_PORT } from '../names.ts';

/** A policy sees the port of the DNS pod, which on OpenShift is 5353. */
const DNS_PORTS = [53, 5353];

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
        // A rule with an empty `to` would let the port through to everywhere.
        ...servers.map((matchLabels) => ({
          to: [{ namespaceSelector, podSelector: { matchLabels } }],
          ports: [{ port: HTTP_PORT }],
        })),
        { ports: DNS_PORTS.flatMap((port) => ['UDP', 'TCP'].map((protocol) => ({ protocol, port }))) },
        ...config.drivers.egress,
      ],
    },
  };
}
