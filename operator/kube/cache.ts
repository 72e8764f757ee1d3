import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Watch } from '@kubernetes/client-node';
import type { Logger } from '../../lib/log.ts';
import { type KubeClient, type Scope, withoutFieldOwners } from './client.ts';
import { type Kind, pathOf, type Reference, type Stored } from './kinds.ts';

/** The library drops a watch that is silent for 30 s, so a healthy one is ended by the server before that. */
const WATCH_SECONDS = 25;
const RELIST_MS = 10 * 60_000;
const RETRY_MS = 1000;

export const keyOf = ({ namespace = '', name }: Reference): string => `${namespace}/${name}`;

interface CacheOptions<K extends Kind> extends Scope {
  key?: (object: Stored<K>) => string;
  /** Objects can be looked up by this too, at a cost that does not grow with the number of others. */
  group?: (object: Stored<K>) => string | undefined;
}

/** Every object of one kind, kept current through any failure of the API server. Emits `change`, also on deletion. */
export class Cache<K extends Kind> extends EventEmitter<{ change: [Stored<K>] }> {
  private readonly objects = new Map<string, Stored<K>>();
  private readonly groups = new Map<string | undefined, Set<Stored<K>>>();
  private readonly group: (object: Stored<K>) => string | undefined;
  private readonly kube: KubeClient;
  private readonly kind: K;
  private readonly scope: Scope;
  private readonly key: (object: Stored<K>) => string;

  constructor(kube: KubeClient, kind: K, { key, group = () => undefined, ...scope }: CacheOptions<K> = {}) {
    super();
    this.setMaxListeners(0);
    this.kube = kube;
    this.kind = kind;
    this.scope = scope;
    this.group = group;
    this.key = key ?? (({ metadata }) => keyOf(metadata));
  }

  get(key: string): Stored<K> | undefined {
    return this.objects.get(key);
  }

  all(): Stored<K>[] {
    return [...this.objects.values()];
  }

  inGroup(name: string): Stored<K>[] {
    return [...(this.groups.get(name) ?? [])];
  }

  count(name: string): number {
    return this.groups.get(name)?.size ?? 0;
  }

  /** Takes the answer to our own write, so that the next read is not older than it. */
  update(object: Stored<K>): void {
    if (this.objects.has(this.key(object))) this.add(object);
  }

  /** The same for an object that we have just made. An older version never replaces a newer. */
  add(object: Stored<K>): void {
    const known = this.objects.get(this.key(object));
    if (known && BigInt(known.metadata.resourceVersion) > BigInt(object.metadata.resourceVersion)) return;
    this.put(this.key(object), withoutFieldOwners(object));
  }

  /** Resolves after the first list, and goes on for the life of the process. */
  start(log: Logger): Promise<void> {
    return new Promise((listed) => this.follow(log, listed));
  }

  private async follow(log: Logger, listed: () => void): Promise<never> {
    for (;;) {
      try {
        let version = await this.relist();
        listed();
        const due = Date.now() + RELIST_MS;
        while (Date.now() < due) version = await this.watchFrom(version);
      } catch (error) {
        log.warn({ kind: this.kind, cause: String(error) }, 'lost the API server; listing again');
        await sleep(RETRY_MS * (1 + Math.random()));
      }
    }
  }

  private async relist(): Promise<string> {
    const { items, resourceVersion } = await this.kube.list(this.kind, this.scope);
    const listed = new Map(items.map((object) => [this.key(object), object]));
    const gone = [...this.objects].filter(([key]) => !listed.has(key));
    const changed = [...listed].filter(
      ([key, { metadata }]) => this.get(key)?.metadata.resourceVersion !== metadata.resourceVersion,
    );
    for (const [key] of gone) this.put(key, undefined);
    for (const [key, object] of changed) this.put(key, object);
    for (const [, object] of [...gone, ...changed]) this.emit('change', object);
    return resourceVersion;
  }

  /** Resolves with the last version seen. */
  private watchFrom(version: string): Promise<string> {
    const { labelSelector } = this.scope;
    const query = { labelSelector, resourceVersion: version, timeoutSeconds: WATCH_SECONDS, allowWatchBookmarks: true };
    return new Promise((resolve, reject) => {
      const onEvent = (type: string, object: Stored<K>): void => {
        if (type === 'ERROR') reject(new Error(JSON.stringify(object)));
        else version = object.metadata.resourceVersion;
        if (type === 'ERROR' || type === 'BOOKMARK') return;
        if (type === 'DELETED') this.put(this.key(object), undefined);
        else this.add(object);
        this.emit('change', object);
      };
      new Watch(this.kube.config)
        .watch(pathOf(this.kind, this.scope), query, onEvent, (error) => (error ? reject(error) : resolve(version)))
        .catch(reject);
    });
  }

  private put(key: string, object: Stored<K> | undefined): void {
    const known = this.objects.get(key);
    if (known) {
      const name = this.group(known);
      this.groups.get(name)?.delete(known);
      if (this.groups.get(name)?.size === 0) this.groups.delete(name);
    }
    if (!object) return void this.objects.delete(key);
    this.objects.set(key, object);
    this.groups.getOrInsertComputed(this.group(object), () => new Set()).add(object);
  }
}
