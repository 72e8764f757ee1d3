import { BlockedError } from './blocked.ts';
import type { KubeClient } from './kube/client.ts';
import { type AnyDraft, ownedBy } from './kube/kinds.ts';
import { TENANT_ROLE } from './names.ts';

/**
 * Makes an object belong to one of the chart's own, so that Kubernetes removes it when the release goes, however that
 * happens. A ClusterRole serves, because the owner of a namespace must be cluster-scoped.
 */
export async function ownedByRelease<Made extends AnyDraft>(kube: KubeClient, draft: Made): Promise<Made> {
  const owner = await kube.get('ClusterRole', { name: TENANT_ROLE });
  if (!owner)
    throw new BlockedError('ReleaseMissing', `there is no ClusterRole ${TENANT_ROLE}; "helm upgrade" restores it`);
  return { ...draft, metadata: { ...draft.metadata, ownerReferences: ownedBy(owner) } };
}
