import { randomBytes } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { totalmem } from 'node:os';
import type { Logger } from '../lib/log.ts';
import { Refusal } from '../lib/refusal.ts';
import { type Keys, publicKeyPem } from '../lib/tokens/keys.ts';
import { barrierDown, pauseBarrier } from '../match/barrier-client.ts';
import { resolve } from '../match/resolve.ts';
import { type MatchHandle, type MatchRuntime, maxLiveMatches } from '../match/runtime.ts';
import type { MatchRequest } from '../match/spec.ts';
import { Job, type JobHost } from './job.ts';
import { type LocalMatch, type MatchRecord, MatchRecords } from './records.ts';
import { RenderQueue } from './renders.ts';
import { removeAbandonedScratch } from './scratch.ts';

const SWEEP_MS = 5000;
/** Engine and barrier, late in an arena. */
const BYTES_PER_MATCH = 400 * 2 ** 20;

export interface LocalRuntimeOptions {
  dataDirectory: string;
  keys: Keys;
  log: Logger;
  /**
   * A name under which live matches outlast this process: the next runtime with that name continues them, and does
   * any rendering left undone. Without one, closing deletes those still live.
   */
  owner?: string;
  /** False leaves matches unrendered. */
  render?: boolean;
}

function matchesThatFitInMemory(): number {
  const bytes = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
  return Math.max(1, Math.floor(bytes / BYTES_PER_MATCH));
}

/** Runs each match as child processes. Several processes may share a data directory: each match has one owner. */
export class LocalRuntime implements MatchRuntime {
  private readonly options: LocalRuntimeOptions;
  private readonly capacity = maxLiveMatches(matchesThatFitInMemory());
  private readonly records: MatchRecords;
  private readonly host: JobHost;
  private readonly jobs = new Map<string, Job>();
  private readonly creating = new Map<string, Promise<MatchHandle>>();
  /** Their jobs failed after play, so they wait for the next start. */
  private readonly givenUp = new Map<string, Error>();
  private readonly closing = new AbortController();
  private readonly sweeper: NodeJS.Timeout;

  constructor(options: LocalRuntimeOptions) {
    const { dataDirectory, keys, log, render = true } = options;
    const { signal } = this.closing;
    setMaxListeners(0, signal);
    this.options = options;
    this.records = new MatchRecords(dataDirectory, log, (id) => this.jobs.get(id)?.stopPlaying());
    const renders = render ? new RenderQueue() : undefined;

    this.host = {
      dataDirectory,
      log,
      signal,
      renders,
      records: this.records,
      matchPublicKey: publicKeyPem(keys.match),
    };
    if (options.owner !== undefined) this.records.restoreWork();
    this.sweeper = setInterval(() => this.sweep(), SWEEP_MS).unref();
    this.sweep();
  }

  create(request: MatchRequest, idempotencyKey?: string): Promise<MatchHandle> {
    if (idempotencyKey === undefined) return this.start(request, undefined);
    return this.creating.getOrInsertComputed(idempotencyKey, () => {
      const earlier = this.records.all().find((match) => match.idempotencyKey === idempotencyKey);
      const creating = earlier ? this.whenOpen(earlier.id, request) : this.start(request, idempotencyKey);
      return creating.finally(() => this.creating.delete(idempotencyKey));
    });
  }

  async find(id: string): Promise<MatchHandle | undefined> {
    return this.records.get(id);
  }

  async list(): Promise<MatchHandle[]> {
    return this.records.all();
  }

  setPaused(id: string, paused: boolean): Promise<void> {
    return pauseBarrier({ id, barrierUrl: this.records.get(id)?.barrierUrl }, this.options.keys.match, paused);
  }

  async stop(id: string): Promise<void> {
    await this.records.remove(id);
    await this.jobs.get(id)?.stopPlaying();
  }

  /** Resolves once this process has nothing left to do for the match; rejects if rendering failed. */
  async settled(id: string): Promise<void> {
    await this.jobs.get(id)?.finished;
    if (this.givenUp.has(id)) throw this.givenUp.get(id);
  }

  /** Ends every child process. */
  async close(): Promise<void> {
    clearInterval(this.sweeper);
    const jobs = [...this.jobs];
    this.closing.abort();
    const unfinished = jobs.filter(
      ([id]) => this.options.owner === undefined && !this.records.refresh(id)?.scoreboard.done,
    );
    await Promise.all(unfinished.map(([id]) => this.records.remove(id)));
    await Promise.allSettled(jobs.map(([, job]) => job.finished));
    // Rendering that is left to another process has no use for a killed engine's files.
    await Promise.allSettled(
      this.records.unfinishedWork().map((id) => removeAbandonedScratch(this.records.workPath(id))),
    );
    this.records.close();
  }

  private async start(request: MatchRequest, idempotencyKey: string | undefined): Promise<MatchHandle> {
    const spec = await resolve(request, this.options.dataDirectory);
    if (this.closing.signal.aborted)
      throw new Refusal(503, 'the server is stopping; try again', { retryAfterSeconds: 5 });
    if (this.isFull()) {
      const advice = 'wait for one to finish, delete one, or raise MEERKAT_MAX_LIVE_MATCHES';
      throw new Refusal(429, `${this.capacity} matches are live, which is the limit; ${advice}`, {
        retryAfterSeconds: 5,
      });
    }
    const id = randomBytes(8).toString('hex');
    const { owner } = this.options;
    this.launch(id, { id, createdAt: new Date().toISOString(), spec, owner, idempotencyKey });
    return this.whenOpen(id, request);
  }

  /** A match frees its place while it is parked, and the moment it is done: its harness may create the next at once. */
  private isFull(): boolean {
    const playing = [...this.jobs].filter(([, job]) => job.isPlaying);
    if (playing.length < this.capacity) return false;
    const scoreboards = playing.map(([id]) => this.records.refresh(id)?.scoreboard);
    return scoreboards.filter((scoreboard) => !scoreboard?.done && !scoreboard?.parked).length >= this.capacity;
  }

  private async whenOpen(id: string, request: MatchRequest): Promise<MatchHandle> {
    const opening = await this.jobs.get(id)?.opened.catch(async (error: Error) => {
      await this.stop(id);
      throw new Refusal(503, `the match could not start: ${error.message}`, { retryAfterSeconds: 5 });
    });
    if (opening?.phase === 'Failed') {
      await this.stop(id);
      throw new Refusal(request.resume ? 422 : 500, `the match could not start: ${opening.error}`);
    }
    const match = this.records.get(id);
    if (!match) throw new Refusal(410, 'the match was deleted as it started');
    if (opening || match.scoreboard.phase !== 'Pending') return match;
    // Without a key the caller can never ask for this match again.
    if (match.idempotencyKey === undefined) await this.stop(id);
    throw barrierDown();
  }

  private launch(id: string, record?: MatchRecord): void {
    const job = new Job(id, this.host, record);
    this.jobs.set(id, job);
    job.finished
      .catch((error: Error) => {
        if (this.closing.signal.aborted) return;
        this.options.log.error({ match: id }, error.message);
        if (this.records.get(id)?.scoreboard.done !== false) this.givenUp.set(id, error);
      })
      .finally(() => this.jobs.delete(id));
  }

  /** Takes up the work that no process is doing, and catches up on scoreboards. */
  private sweep(): void {
    for (const id of this.records.unfinishedWork()) {
      const match = this.records.refresh(id);
      // A record that cannot be read is not a deletion.
      if (!match && this.records.hasRecord(id)) continue;
      if (!this.jobs.has(id) && !this.givenUp.has(id) && this.mayTakeOver(match)) this.launch(id);
    }
  }

  private mayTakeOver(match: LocalMatch | undefined): boolean {
    const { owner } = this.options;
    if (owner === undefined) return false;
    if (match?.owner === owner) return true;
    const isLive = match?.scoreboard.done === false;
    return isLive ? match.owner === undefined : this.host.renders !== undefined;
  }
}
