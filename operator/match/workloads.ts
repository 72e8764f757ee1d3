import { mkdir } from 'node:fs/promises';
import { LRUCache } from 'lru-cache';
import { publicKeyPem } from '../../lib/tokens/keys.ts';
import { handOver } from '../../match/barrier-client.ts';
import { MatchDirectory } from '../../match/directory.ts';
import type { RenderRequests } from '../../match/render-requests.ts';
import { mintMatchToken } from '../../seat/token.ts';
import { BlockedError } from '../blocked.ts';
import type { Cluster } from '../cluster.ts';
import type { Workload } from '../config.ts';
import { readCredentials } from '../credentials.ts';
import { keyOf } from '../kube/cache.ts';
import { type AnyDraft, type Match, ownedBy, type Pod, type Reference } from '../kube/kinds.ts';
import { DRIVER, HTTP_PORT, LABELS, labelsOf, matchName } from '../names.ts';
import { driverPod } from '../objects/driver-pod.ts';
import { driverSecret } from '../objects/driver-secret.ts';
import { matchMetadata, matchSelector } from '../objects/match-metadata.ts';
import { matchNetworkPolicy } from '../objects/match-network-policy.ts';
import { matchPod } from '../objects/match-pod.ts';
import { matchService, matchServiceUrl } from '../objects/match-service.ts';
import { isOutdated } from '../objects/pod-parts.ts';
import { isLost, isOverdue, podProblem } from '../pod-health.ts';
import { ownedByRelease } from '../release.ts';
import { type Launch, matchIdOf, type Tenant } from '../resources/match.ts';
import { closeNamespace, openNamespace } from '../tenancy.ts';
import { recordApplication } from './applied.ts';
import { keepDriverLog } from './driver-logs.ts';
import { hasDriver } from './launch.ts';
import { hasBegun } from './state.ts';

/** Pods, Services and namespaces are watched. The objects around them are looked at again this often. */
const RECHECK_MS = 5 * 60_000;
/** A node that refuses pods does so at once, and would otherwise be asked in a tight loop. */
const SHORTEST_POD_LIFE_MS = 5000;

type Watched = Pick<Cluster, 'pods' | 'config'>;

export const findMatchPod = ({ pods, config }: Watched, id: string): Pod | undefined =>
  pods.get(keyOf({ namespace: config.namespace, name: matchName(id) }));

export const findDriverPod = ({ pods }: Watched, { namespace }: Pick<Tenant, 'namespace'>): Pod | undefined =>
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

/** The pods of live matches and all around them. A pod that runs is never changed, so an upgrade disturbs no match. */
export class Workloads {
  private readonly checked = new LRUCache<string, true>({ max: 100_000, ttl: RECHECK_MS });
  private readonly cluster: Cluster;
  private readonly renderRequests: RenderRequests;

  constructor(cluster: Cluster, renderRequests: RenderRequests) {
    this.cluster = cluster;
    this.renderRequests = renderRequests;
  }

  async keepMatch(match: Match, launch: Launch): Promise<void> {
    const { kube, config, keys, services } = this.cluster;
    const id = matchIdOf(match);
    const pod = findMatchPod(this.cluster, id);
    if (pod && this.mustGo(pod, config.match)) return this.remove(pod);
    const version = `${id} ${match.metadata.generation}`;
    if (pod && services.count(id) > 0 && this.checked.has(version)) return;
    await this.prepareVolume(match);
    const drafts: AnyDraft[] = [matchNetworkPolicy(config, match), matchService(config, id)];
    if (!pod) drafts.push(matchPod(config, match, launch, publicKeyPem(keys.match)));
    const ensure = async (draft: AnyDraft): Promise<void> => kube.ensure(await ownedByRelease(kube, draft));
    await Promise.all(drafts.map(ensure));
    this.checked.set(version, true);
  }

  /** The role's namespace and Secret; and once `driverIsDue`, its pod. */
  async keepTenant(match: Match, launch: Launch, tenant: Tenant, driverIsDue: boolean): Promise<void> {
    const { kube, config, namespaces } = this.cluster;
    const { namespace } = tenant;
    const pod = findDriverPod(this.cluster, tenant);
    if (pod && this.mustGo(pod, config.drivers)) return this.removeDriver(matchIdOf(match), tenant, pod);
    // A first pod follows its namespace closely. Whatever took a later one may have taken more.
    const isReplaced = driverIsDue && !pod && hasBegun(match);
    if (isReplaced || !namespaces.get(keyOf({ name: namespace })) || !this.checked.has(namespace)) {
      await this.ensureNamespace(match, tenant);
      this.checked.set(namespace, true);
    }
    // Owned by the Match, it stops spending when that is deleted, even while no operator runs.
    const metadata = { ...driverMetadata(matchIdOf(match), tenant), ownerReferences: ownedBy(match) };
    if (driverIsDue && !pod) await kube.ensure(driverPod(config, metadata, launch.image, tenant));
  }

  /** Deletes them all. Resolves with whether the barrier has exited, by the API server's word and not the cache's. */
  async release(id: string): Promise<boolean> {
    const { kube, config, namespaces } = this.cluster;
    const open = namespaces.inGroup(id).filter(({ metadata }) => !metadata.deletionTimestamp);
    const closing = open.map(async ({ metadata: { name } }) => {
      const driver = findDriverPod(this.cluster, { namespace: name });
      if (driver?.metadata.labels?.[LABELS.seat]) await keepDriverLog(this.cluster, driver);
      // A pod on a lost node would hold its namespace for ever. Where we have lost the right, it is going anyway.
      if (driver) await kube.delete('Pod', driver.metadata, { force: true }).catch(() => {});
      await closeNamespace(this.cluster, name);
    });
    await Promise.all(closing);

    const metadata = matchMetadata(config, id);
    const pod = await kube.get('Pod', metadata);
    // The policy is not watched, so it goes first: whatever is left after a crash brings us back here.
    for (const kind of ['NetworkPolicy', 'Service'] as const) await kube.delete(kind, metadata);
    if (pod && (!pod.metadata.deletionTimestamp || isOverdue(pod)))
      await kube.delete('Pod', metadata, { force: isOverdue(pod) });
    return !pod;
  }

  /** Before the pod exists. The kubelet would make its folder as root, and the Match may be deleted at any moment. */
  private async prepareVolume(match: Match): Promise<void> {
    const { dataDirectory } = this.cluster;
    const id = matchIdOf(match);
    await mkdir(MatchDirectory.of(dataDirectory, id).root, { recursive: true });
    await recordApplication(dataDirectory, match);
    await (match.spec.render ? this.renderRequests.add(id) : this.renderRequests.remove(id));
  }

  private async ensureNamespace(match: Match, tenant: Tenant): Promise<void> {
    const { kube, config, keys } = this.cluster;
    const { namespace, seat, role } = tenant;
    const id = matchIdOf(match);
    const metadata = driverMetadata(id, tenant);
    await openNamespace(this.cluster, namespace, metadata.labels, [matchSelector(id)]);
    if (await kube.get('Secret', metadata)) return;
    const url = hasDriver(tenant) ? matchServiceUrl(config, id) : config.publicUrl;
    // The clock serves as the generation, so a new token is later than any that was voided.
    const generation = hasDriver(tenant) && hasBegun(match) ? Date.now() : 0;
    const token = await mintMatchToken(keys.match, { match: id, seat, role, generation });
    await kube.create(driverSecret(metadata, { url, token }, await readCredentials(this.cluster, tenant)));
  }

  /** It is going or has ended; or it is stuck, and the chart's values have changed since it was made. */
  private mustGo(pod: Pod, workload: Workload): boolean {
    if (pod.metadata.deletionTimestamp || isLost(pod)) return true;
    return !!podProblem(pod) && isOutdated(this.cluster.config, workload, pod.metadata);
  }

  private async removeDriver(id: string, { seat, role }: Tenant, pod: Pod): Promise<void> {
    const { kube, keys } = this.cluster;
    const { uid, namespace, deletionTimestamp = '' } = pod.metadata;
    if (!this.checked.has(uid) && podProblem(pod)?.reason !== 'NodeSilent') await keepDriverLog(this.cluster, pod);
    this.checked.set(uid, true);
    if (isOverdue(pod)) {
      // It may still run on its node. Its token is voided, or two drivers would play one role and both be paid for.
      const barrier = { id, barrierUrl: barrierUrlOf(findMatchPod(this.cluster, id)) };
      await handOver(barrier, keys.match, { seat, role, generation: Date.parse(deletionTimestamp) }).catch(() => {
        throw new BlockedError('NodeSilent', `pod ${keyOf(pod.metadata)} is replaced once the barrier answers`);
      });
      await kube.delete('Secret', { namespace, name: DRIVER });
    }
    await this.remove(pod);
  }

  /** Its successor is made when the cache sees it go. */
  private async remove(pod: Pod): Promise<void> {
    const { metadata, status } = pod;
    if (metadata.deletionTimestamp && !isOverdue(pod)) return;
    if (isLost(pod) && Date.now() - Date.parse(metadata.creationTimestamp) < SHORTEST_POD_LIFE_MS) {
      throw new BlockedError('PodLost', `pod ${keyOf(metadata)} was ended by its node: ${status?.message}`);
    }
    await this.cluster.kube.delete('Pod', metadata, { force: isOverdue(pod) });
  }
}
