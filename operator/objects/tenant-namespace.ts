import type { ClusterConfig } from '../config.ts';
import type { Draft } from '../kube/kinds.ts';
import { LABELS } from '../names.ts';

/** The namespace of one driver, or of one Player's services. */
export function tenantNamespace(
  { drivers }: ClusterConfig,
  name: string,
  labels: Record<string, string>,
): Draft<'Namespace'> {
  const fences = { [LABELS.tenant]: 'true', 'pod-security.kubernetes.io/enforce': 'restricted' };
  return { kind: 'Namespace', metadata: { name, labels: { ...drivers.namespaceLabels, ...labels, ...fences } } };
}
