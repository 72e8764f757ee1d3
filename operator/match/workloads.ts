import { LRUCache } from 'lru-cache';
import { publicKeyPem } from '../../lib/tokens/keys.ts';
import { mintMatchToken } from '../../seat/token.ts';
import { BlockedError } from '../blocked.ts';
import type { Cluster } from '../cluster.ts';
import { readCredentials } from '../credentials.ts';
import { keyOf } from '../kube/cache.ts';
import { type Match, ownedBy, type Pod, type Reference } from '../kube/kinds.ts';
import { DRIVER, HTTP_PORT, LABELS, labelsOf, matchName } from '../names.ts';
import { disruptionBudget } from '../objects/disruption-budget.ts';
import { driverPod } from '../objects/driver-pod.ts';
import { driverSecret } from '../objects/driver-secret.ts';
import { matchMetadata, matchSelector } from '../objects/match-metadata.ts';
import { matchNetworkPolicy } from '../objects/match-network-policy.ts';
import { matchPod } from '../objects/match-pod.ts';
import { matchService, matchServiceUrl } from '../objects/match-service.ts';
import { tenantNamespace } from '../objects/tenant-namespace.ts';
import { tenantNetworkPolicy } from '../objects/tenant-network-policy.ts';
import { isLost } from '../pod-health.ts';
import { type Launch, matchIdOf, type Tenant } from '../resources/match.ts';
import { closeNamespace, openNamespace } from '../tenancy.ts';
import { hasDriver } from './launch.ts';
import { hasBegun } from './state.ts';

/** Pods, Services and namespaces are watched. The objects around them are looked at again this often. */
const RECHECK_MS = 5 * 60_000;
/** A node that refuses pods does so at once, and would otherwise be asked in a tight loop. */
const SHORTEST_POD_LIFE_MS = 5000;

type Watched = Pick<Cluster, 'pods' | 'config'>;

export const findMatchPod = ({ pods, config }: Watched, id: string): Pod | undefined =>
  pods.get(keyOf({ namespace: config.namespace, name: matchName(id) }));

export const findDriverPod = ({ pods }: Watched, { namespace }: Tenant): Pod | undefined =>
  pods.get(keyOf({ namespace, name: DRIVER }));

function driverMetadata(
  id: string,
  { namespace, seat, role }: Tenant,
): Required<Reference> & { labels: Record<string, string> } {
  const labels = labelsOf('driver', { [LABELS.match]: id, [LABELS.seat]: String(seat), [LABELS.role]: role });
  return { name: DRIVER, namespace, labels };
}

export function barrierUrlOf(pod: Pod | undefined): string | undefined {
  const address = pod?.status?.podIP;
  if (!address || pod.metadata.deletionTimestamp || isLost(pod)) return undefined;
  return `http://${address.includes(':') ? `[${address}]` : address}:${HTTP_PORT}`;
}

/** The pods of live matches and all around them. What exists is never changed, so an upgrade disturbs no match. */
export class Workloads {
  private readonly checked = new LRUCache<string, true>({ max: 100_000, ttl: RECHECK_MS });
  private readonly cluster: Cluster;

  constructor(cluster: Cluster) {
    this.cluster = cluster;
  }

  async keepMatch(match: Match, launch: Launch): Promise<void> {
    const { kube, config, keys, services } = this.cluster;
    const metadata = matchMetadata(config, match);
    const pod = findMatchPod(this.cluster, matchIdOf(match));
    if (pod && isLost(pod)) return this.clearAway(pod);
    if (pod && services.get(keyOf(metadata)) && this.checked.has(metadata.name)) return;
    await Promise.all([
      pod ?? kube.ensure(matchPod(config, match, launch, publicKeyPem(keys.match))),
      ...[matchNetworkPolicy(config, match), matchService(config, match), disruptionBudget(metadata)].map((draft) =>
        kube.ensure(draft),
      ),
    ]);
    this.checked.set(metadata.name, true);
  }

  /** The role's namespace and Secret; and once `driverIsDue`, its pod. */
  async keepTenant(match: Match, launch: Launch, tenant: Tenant, driverIsDue: boolean): Promise<void> {
    const { kube, config, namespaces } = this.cluster;
    const { namespace } = tenant;
    const pod = findDriverPod(this.cluster, tenant);
    if (pod && isLost(pod)) return this.clearAway(pod);
    const metadata = driverMetadata(matchIdOf(match), tenant);
    // A first pod follows its namespace closely. Whatever took a later one may have taken more.
    const isReplaced = driverIsDue && !pod && hasBegun(match);
    if (isReplaced || !namespaces.get(keyOf({ name: namespace })) || !this.checked.has(namespace)) {
      await this.ensureNamespace(match, tenant);
      this.checked.set(namespace, true);
    }
    if (driverIsDue && !pod) await kube.ensure(driverPod(config, metadata, launch.image, tenant));
  }

  /** Deletes them all. Resolves with whether the barrier has exited, by the API server's word and not the cache's. */
  async release(match: Match): Promise<boolean> {
    const { kube, config } = this.cluster;
    const metadata = matchMetadata(config, match);
    const pod = await kube.get('Pod', metadata);
    if (pod?.metadata.deletionTimestamp) return false;
    await Promise.all([
      ...(['Pod', 'Service', 'NetworkPolicy', 'PodDisruptionBudget'] as const).map((kind) =>
        kube.delete(kind, metadata),
      ),
      ...(match.status?.launch?.tenants ?? []).map(({ namespace }) => closeNamespace(this.cluster, namespace)),
    ]);
    return !pod;
  }

  private async ensureNamespace(match: Match, tenant: Tenant): Promise<void> {
    const { kube, config, keys } = this.cluster;
    const { namespace, seat, role } = tenant;
    const id = matchIdOf(match);
    const metadata = driverMetadata(id, tenant);
    await openNamespace(
      this.cluster,
      tenantNamespace(namespace, metadata.labels, ownedBy(match)),
      tenantNetworkPolicy(config, namespace, [matchSelector(id)]),
    );
    if (!(await kube.get('Secret', metadata))) {
      const url = hasDriver(tenant) ? matchServiceUrl(config, id) : config.publicUrl;
      const token = await mintMatchToken(keys.match, { match: id, seat, role, generation: 0 });
      await kube.create(driverSecret(metadata, { url, token }, await readCredentials(this.cluster, tenant)));
    }
    if (hasDriver(tenant)) await kube.ensure(disruptionBudget(metadata));
  }

  /** Its successor is made when the cache sees it go. */
  private async clearAway({ metadata, status }: Pod): Promise<void> {
    if (metadata.deletionTimestamp) return;
    if (Date.now() - Date.parse(metadata.creationTimestamp) < SHORTEST_POD_LIFE_MS) {
      throw new BlockedError('PodLost', `pod ${keyOf(metadata)} was ended by its node: ${status?.message}`);
    }
    await this.cluster.kube.delete('Pod', metadata);
  }
}
