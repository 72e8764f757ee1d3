import type { ClusterConfig } from '../config.ts';
import type { Draft } from '../kube/kinds.ts';
import { OPERATOR, TENANT_ROLE } from '../names.ts';

/** The operator's rights inside a namespace that it made. It has none over Secrets elsewhere in the cluster. */
export function tenantRoleBinding(config: ClusterConfig, namespace: string): Draft<'RoleBinding'> {
  return {
    kind: 'RoleBinding',
    metadata: { name: OPERATOR, namespace },
    roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: TENANT_ROLE },
    subjects: [{ kind: 'ServiceAccount', name: OPERATOR, namespace: config.namespace }],
  };
}
