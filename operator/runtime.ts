import { hash, randomUUID } from 'node:crypto';
import { on } from 'node:events';
import { rm } from 'node:fs/promises';
import { Refusal } from '../lib/refusal.ts';
import { pauseBarrier } from '../match/barrier-client.ts';
import { MatchDirectory } from '../match/directory.ts';
import { resolve } from '../match/resolve.ts';
import type { MatchHandle, MatchRuntime } from '../match/runtime.ts';
import type { MatchRequest } from '../match/spec.ts';
import type { Cluster } from './cluster.ts';
import type { Match } from './kube/kinds.ts';
import { conditionOf } from './kube/status.ts';
import { MatchSlots } from './match/slots.ts';
import { hasBegun, isOver, isQueued, oldestFirst } from './match/state.ts';
import { scoreboardOf } from './match/status.ts';
import { type MatchExtras, requestedMatch } from './objects/requested-match.ts';
import { matchIdOf } from './resources/match.ts';

/** Enough for a node to pull the image. */
const START_MS = 120_000;
const CACHE_MS = 10_000;
const RETRY = { retryAfterSeconds: 10 };

/** One that only shows an earlier match's result has no data of its own. */
const isListed = ({ metadata, status }: Match): boolean => !metadata.deletionTimestamp && !status?.sameAs;

interface KubernetesRuntimeOptions extends Pick<Cluster, 'kube' | 'matches' | 'keys' | 'dataDirectory' | 'log'> {
  barrierUrl(id: string): string | undefined;
  extras?(request: MatchRequest): MatchExtras;
}

/** Runs each match as a Match resource. It keeps no state of its own, so any number of replicas can share them. */
export class KubernetesRuntime implements MatchRuntime {
  private readonly options: KubernetesRuntimeOptions;
  private readonly slots: MatchSlots;
  /** The handles of matches that are over, which may be thousands and do not change. */
  private readonly records = new WeakMap<Match, MatchHandle>();
  /** Built when first asked for, and dropped on any change. */
  private newestFirst: Match[] | undefined;

  constructor(options: KubernetesRuntimeOptions) {
    this.options = options;
    this.slots = new MatchSlots(options.matches);
    options.matches.on('change', () => {
      this.newestFirst = undefined;
    });
  }

  async create(request: MatchRequest, idempotencyKey: string = randomUUID()): Promise<MatchHandle> {
    const { kube, dataDirectory, extras } = this.options;
    const digest = hash('sha256', idempotencyKey).slice(0, 20);
    const name = `${request.experiment?.slice(0, 200).replace(/[.-]+$/, '') ?? 'api'}-${digest}`;
    const earlier = await reachably(() => kube.get('Match', { name }));
    if (earlier?.metadata.deletionTimestamp) {
      throw new Refusal(503, 'the match of this Idempotency-Key is being deleted; try again', RETRY);
    }
    if (earlier) return hasBegun(earlier) ? this.handleOf(earlier) : this.opened(earlier);
    const spec = await resolve(request, dataDirectory);
    if (this.slots.areTaken()) throw this.full();
    const created = await reachably(() => kube.create(requestedMatch(name, spec, extras?.(request))));
    // Another replica may have been asked the same at the same time.
    return created ? this.opened(created) : this.create(request, idempotencyKey);
  }

  async find(id: string): Promise<MatchHandle | undefined> {
    const match = this.standing(id);
    return match && this.handleOf(match);
  }

  async list(): Promise<MatchHandle[]> {
    this.newestFirst ??= this.options.matches
      .all()
      .filter(isListed)
      .sort((a, b) => oldestFirst(b, a));
    return this.newestFirst.map((match) => this.records.get(match) ?? this.handleOf(match));
  }

  async setPaused(id: string, paused: boolean): Promise<void> {
    const { kube, matches, keys, barrierUrl, log } = this.options;
    const match = matches.get(id);
    if (!match) return;
    await reachably(() => kube.patch('Match', match.metadata, { spec: { paused } }));
    // Asked directly as well, so that it has happened when this returns, and needs no operator.
    await pauseBarrier({ id, barrierUrl: barrierUrl(id) }, keys.match, paused).catch(() =>
      log.info({ match: id }, 'the barrier is down; the operator will tell it'),
    );
  }

  async stop(id: string): Promise<void> {
    const match = this.options.matches.get(id);
    if (!match) return;
    await reachably(() => this.options.kube.delete('Match', match.metadata));
    await this.until(CACHE_MS, () => !this.standing(id));
  }

  private standing(id: string): Match | undefined {
    const match = this.options.matches.get(id);
    return match && isListed(match) ? match : undefined;
  }

  private handleOf(match: Match): MatchHandle {
    const { spec, metadata } = match;
    const scoreboard = scoreboardOf(match);
    const handle = {
      id: scoreboard.match,
      createdAt: metadata.creationTimestamp,
      barrierUrl: isOver(match) ? undefined : this.options.barrierUrl(scoreboard.match),
      scoreboard,
      experiment: spec.experiment,
      trial: spec.trial,
    };
    if (isOver(match)) this.records.set(match, handle);
    return handle;
  }

  private full(): Refusal {
    return new Refusal(429, `all ${this.slots.count} places for live matches are taken; try again later`, RETRY);
  }

  /** Waits for turn 1. A match that does not get there is taken back. */
  private async opened(created: Match): Promise<MatchHandle> {
    const id = matchIdOf(created);
    const latest = (): Match => this.options.matches.get(id) ?? created;
    const isSettled = (match: Match): boolean =>
      hasBegun(match) || isOver(match) || isQueued(match) || !!match.metadata.deletionTimestamp;
    await this.until(START_MS, () => isSettled(latest()));
    const match = latest();
    if (hasBegun(match) && match.status?.phase !== 'Failed') return this.handleOf(match);

    await reachably(() => this.discard(match));
    if (isQueued(match)) throw this.full();
    const cause = conditionOf(match, 'Ready')?.message ?? 'the operator did not answer';
    if (isOver(match)) throw new Refusal(match.spec.resume ? 422 : 500, `the match could not start: ${cause}`);
    throw new Refusal(503, `the match could not start: ${cause}`, RETRY);
  }

  private async discard(match: Match): Promise<void> {
    const { kube, matches, dataDirectory } = this.options;
    const id = matchIdOf(match);
    await kube.delete('Match', match.metadata);
    await this.until(CACHE_MS, () => !matches.get(id));
    // Its pod has mounted this folder alone, and can write nothing more once it is gone.
    const root = MatchDirectory.of(dataDirectory, id).root;
    if (!matches.get(id)) await rm(root, { recursive: true, force: true, maxRetries: 3 });
  }

  /** Resolves once the cache makes it true, or time is up. */
  private async until(limitMs: number, holds: () => boolean): Promise<void> {
    if (holds()) return;
    const signal = AbortSignal.timeout(limitMs);
    try {
      for await (const _ of on(this.options.matches, 'change', { signal })) if (holds()) return;
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }
}

/** The caller cannot mend the API server, but can wait for it. */
async function reachably<Value>(call: () => Promise<Value>): Promise<Value> {
  try {
    return await call();
  } catch (error) {
    throw new Refusal(503, `Kubernetes did not take the request (${(error as Error).message}); try again`, RETRY);
  }
}
