import { setTimeout as sleep } from 'node:timers/promises';
import { BlockedError } from './blocked.ts';
import type { Cluster } from './cluster.ts';
import { keyOf } from './kube/cache.ts';
import { KubeError } from './kube/client.ts';
import { tenantNamespace } from './objects/tenant-namespace.ts';
import { tenantNetworkPolicy } from './objects/tenant-network-policy.ts';
import { tenantRoleBinding } from './objects/tenant-role-binding.ts';
import { tenantServiceAccount } from './objects/tenant-service-account.ts';
import { ownedByRelease } from './release.ts';

const BINDING_MS = 5000;

/** A new RoleBinding takes effect a moment after it is written. */
async function onceAuthorised(write: () => Promise<void>): Promise<void> {
  const deadline = Date.now() + BINDING_MS;
  for (;;) {
    try {
      return await write();
    } catch (error) {
      if (!(error instanceof KubeError && error.status === 403 && Date.now() < deadline)) throw error;
      await sleep(50);
    }
  }
}

async function copyPullSecret({ kube, config }: Cluster, name: string, namespace: string): Promise<void> {
  const secret = await kube.get('Secret', { name, namespace: config.namespace });
  if (!secret)
    throw new BlockedError('SecretMissing', `there is no pull Secret ${name} in ${config.namespace}; create it`);
  await kube.ensure({ kind: 'Secret', metadata: { name, namespace }, type: secret.type, data: secret.data });
}

/**
 * Makes a driver's namespace, fenced and ready for a pod. What is there already stays as it is.
 * `servers` are the labels of the release's pods that it may reach.
 */
export async function openNamespace(
  cluster: Cluster,
  name: string,
  labels: Record<string, string>,
  servers: Record<string, string>[],
): Promise<void> {
  const { kube, config } = cluster;
  const known = cluster.namespaces.get(keyOf({ name }));
  if (known?.metadata.deletionTimestamp) {
    throw new BlockedError(
      'NamespaceTerminating',
      `the namespace ${name} was deleted, and is made again once it is gone`,
    );
  }
  if (!known) await kube.create(await ownedByRelease(kube, tenantNamespace(config, name, labels)));
  await kube.ensure(tenantRoleBinding(config, name));
  await onceAuthorised(() => kube.ensure(tenantServiceAccount(name)));
  await Promise.all([
    kube.ensure(tenantNetworkPolicy(config, name, servers)),
    ...config.imagePullSecrets.map((secret) => copyPullSecret(cluster, secret, name)),
  ]);
}

export async function closeNamespace({ kube, namespaces }: Cluster, name: string): Promise<void> {
  const namespace = namespaces.get(keyOf({ name }));
  if (namespace && !namespace.metadata.deletionTimestamp) await kube.delete('Namespace', namespace.metadata);
}
