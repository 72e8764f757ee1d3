import type { V1OwnerReference } from '@kubernetes/client-node';
import type { Draft } from '../kube/kinds.ts';
import { LABELS } from '../names.ts';

/** The namespace of one driver, or of one Player's services. It is collected with its owner. */
export function tenantNamespace(
  name: string,
  labels: Record<string, string>,
  ownerReferences: V1OwnerReference[],
): Draft<'Namespace'> {
  const fences = { [LABELS.tenant]: 'true', 'pod-security.kubernetes.io/enforce': 'restricted' };
  return { kind: 'Namespace', metadata: { name, labels: { ...labels, ...fences }, ownerReferences } };
}
