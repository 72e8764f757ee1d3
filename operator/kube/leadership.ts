import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from '../../lib/log.ts';
import { SerialQueue } from '../../lib/serial-queue.ts';
import type { KubeClient } from './client.ts';
import type { Reference } from './kinds.ts';

/** The other times are shares of this one. */
const LEASE_SECONDS = 45;

/** Leader election on a Lease. */
export class Leadership {
  /** Clocks differ between nodes, so a lease expires by how long this process has seen it unchanged. */
  private seen = { version: '', at: 0 };
  private readonly claims = new SerialQueue();
  private released = false;
  private readonly kube: KubeClient;
  private readonly lease: Reference;
  private readonly identity: string;
  private readonly log: Logger;
  private readonly leaseMs: number;

  constructor(kube: KubeClient, lease: Reference, identity: string, log: Logger, leaseSeconds = LEASE_SECONDS) {
    this.kube = kube;
    this.lease = lease;
    this.identity = identity;
    this.log = log;
    this.leaseMs = leaseSeconds * 1000;
  }

  /** Resolves once this process leads. `onLost` must end the process. */
  async acquire(onLost: () => void): Promise<void> {
    while (!(await this.claim())) await sleep(this.leaseMs / 45);
    // Well inside the lease, so that a leader stops before another can start; longer than an API server's restart.
    const deadline = setTimeout(onLost, (this.leaseMs * 2) / 3);
    setInterval(async () => {
      if (await this.claim()) deadline.refresh();
    }, this.leaseMs / 9);
  }

  /** Lets a successor start at once. */
  async release(): Promise<void> {
    this.released = true;
    await this.claims.settled();
    const lease = await this.kube.get('Lease', this.lease);
    if (lease?.spec.holderIdentity === this.identity) await this.kube.replace({ ...lease, spec: {} });
  }

  /** One claim at a time, and none after the release, which it would undo. */
  private claim(): Promise<boolean> {
    return this.claims.add(async () => !this.released && this.writeClaim());
  }

  private async writeClaim(): Promise<boolean> {
    const renewTime = new Date().toISOString().replace('Z', '000Z');
    const spec = { holderIdentity: this.identity, leaseDurationSeconds: this.leaseMs / 1000, renewTime };
    try {
      const lease = await this.kube.get('Lease', this.lease);
      if (!lease) throw new Error(`there is no Lease ${this.lease.name}; "helm upgrade" restores it`);
      const version = lease.metadata.resourceVersion;
      if (version !== this.seen.version) this.seen = { version, at: performance.now() };
      const holder = lease.spec.holderIdentity || this.identity;
      const expired = performance.now() - this.seen.at > this.leaseMs;
      if (holder !== this.identity && !expired) return false;
      await this.kube.replace({ ...lease, spec });
      return true;
    } catch (error) {
      this.log.warn({ cause: String(error) }, 'could not claim the lease');
      return false;
    }
  }
}
