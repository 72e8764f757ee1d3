import { HttpMethod, KubeConfig, RequestContext } from '@kubernetes/client-node';
import { type Dispatcher, request } from 'undici';
import { type AnyDraft, type Draft, KINDS, type Kind, pathOf, type Reference, type Stored } from './kinds.ts';

const ANSWER_MS = 10_000;
const LOG_MS = 3000;
export const PAGE_SIZE = 250;

export class KubeError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export interface Scope {
  namespace?: string;
  labelSelector?: string;
}

interface Page<K extends Kind> {
  items: Stored<K>[];
  metadata: { resourceVersion: string; continue?: string };
}

/** `managedFields` is half of an object's size, and nothing here reads it. A write without it leaves it as it is. */
export function withoutFieldOwners<K extends Kind>(object: Stored<K>): Stored<K> {
  return { ...object, metadata: { ...object.metadata, managedFields: undefined } };
}

/** Undefined where the API server answers with this status. */
async function unless<Value>(status: number, call: Promise<Value>): Promise<Value | undefined> {
  try {
    return await call;
  } catch (error) {
    if (error instanceof KubeError && error.status === status) return undefined;
    throw error;
  }
}

/**
 * The API server in plain JSON. The library finds and authenticates it; its typed calls are left out,
 * because they silently drop fields such as a NetworkPolicy's `from`, and open a connection each.
 */
export class KubeClient {
  readonly config = new KubeConfig();
  private dispatcher: Dispatcher | undefined;

  constructor() {
    if (!process.env.KUBERNETES_SERVICE_HOST && !process.env.KUBECONFIG) {
      throw new Error('this command runs inside a cluster; install the Helm chart, or set KUBECONFIG');
    }
    this.config.loadFromDefault();
  }

  get<K extends Kind>(kind: K, reference: Reference): Promise<Stored<K> | undefined> {
    return unless(404, this.send(HttpMethod.GET, pathOf(kind, reference)));
  }

  /** Read a page at a time, so that no answer is too large for the API server or too slow for us. */
  async list<K extends Kind>(kind: K, scope: Scope): Promise<{ items: Stored<K>[]; resourceVersion: string }> {
    const items: Stored<K>[] = [];
    const query = new URLSearchParams({ labelSelector: scope.labelSelector ?? '', limit: String(PAGE_SIZE) });
    for (;;) {
      const page = await this.send<Page<K>>(HttpMethod.GET, `${pathOf(kind, scope)}?${query}`);
      items.push(...page.items.map((item) => withoutFieldOwners({ ...item, kind })));
      if (!page.metadata.continue) return { items, resourceVersion: page.metadata.resourceVersion };
      query.set('continue', page.metadata.continue);
    }
  }

  /** Undefined where an object of that name exists, which is left as it is. */
  create<K extends Kind>(draft: Draft<K>, { dryRun = false } = {}): Promise<Stored<K> | undefined> {
    const path = pathOf(draft.kind, { namespace: draft.metadata.namespace }) + (dryRun ? '?dryRun=All' : '');
    return unless(409, this.send(HttpMethod.POST, path, { apiVersion: KINDS[draft.kind].apiVersion, ...draft }));
  }

  /** Creates the object if it is missing, and otherwise writes nothing. */
  async ensure(draft: AnyDraft): Promise<void> {
    if (!(await this.get(draft.kind, draft.metadata))) await this.create<Kind>(draft);
  }

  /** Refused with 409 if the object has changed since it was read. */
  replace<K extends Kind>(object: Stored<K>, part: '' | '/status' = ''): Promise<Stored<K>> {
    const body = { apiVersion: KINDS[object.kind].apiVersion, ...object };
    return this.send(HttpMethod.PUT, pathOf(object.kind, object.metadata) + part, body);
  }

  /** A JSON merge patch. Undefined where the object is gone. */
  patch<K extends Kind>(kind: K, reference: Reference, changes: object): Promise<Stored<K> | undefined> {
    return unless(404, this.send(HttpMethod.PATCH, pathOf(kind, reference), changes));
  }

  /** Whether it existed. With a uid, a later object of the same name is spared. `force` does not wait for its node. */
  async delete(kind: Kind, reference: Reference & { uid?: string }, { force = false } = {}): Promise<boolean> {
    const options = {
      propagationPolicy: 'Background',
      preconditions: { uid: reference.uid },
      gracePeriodSeconds: force ? 0 : undefined,
    };
    return !!(await unless(409, unless(404, this.send(HttpMethod.DELETE, pathOf(kind, reference), options))));
  }

  /** It comes from the pod's node, so a silent node means no answer. */
  log(pod: Reference, query: Record<string, string>): Promise<string> {
    return this.fetch(HttpMethod.GET, `${pathOf('Pod', pod)}/log?${new URLSearchParams(query)}`, undefined, LOG_MS);
  }

  private async send<Answer>(method: HttpMethod, path: string, body?: object): Promise<Answer> {
    return JSON.parse(await this.fetch(method, path, body, ANSWER_MS));
  }

  private async fetch(method: HttpMethod, path: string, body: object | undefined, limitMs: number): Promise<string> {
    const context = new RequestContext(`${this.config.getCurrentCluster()?.server}${path}`, method);
    await this.config.applySecurityAuthentication(context);
    this.dispatcher ??= context.getDispatcher();
    const contentType = method === HttpMethod.PATCH ? 'application/merge-patch+json' : 'application/json';
    const response = await request(context.getUrl(), {
      method,
      headers: { ...context.getHeaders(), 'content-type': contentType, 'user-agent': 'meerkat' },
      body: body && JSON.stringify(body),
      dispatcher: this.dispatcher,
      signal: AbortSignal.timeout(limitMs),
    });
    const text = await response.body.text();
    if (response.statusCode < 300) return text;
    const isJson = response.headers['content-type'] === 'application/json';
    throw new KubeError(response.statusCode, isJson ? JSON.parse(text).message : text);
  }
}
