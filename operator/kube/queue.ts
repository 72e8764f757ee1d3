import { backOffMs } from '../../lib/back-off.ts';

const WORKERS = 8;
const BACK_OFF = { firstMs: 50, longestMs: 30_000 };

/** Brings one key's objects to what they should be. It may ask to be called again after so many milliseconds. */
export type Reconcile = (key: string) => Promise<number | undefined>;

/** Runs a reconcile for each key added: never twice at once for one key, and with backoff after a failure. */
export class WorkQueue {
  private readonly waiting = new Set<string>();
  private readonly running = new Map<string, Promise<void>>();
  private readonly timers = new Map<string, NodeJS.Timeout>();
  private readonly failures = new Map<string, number>();
  private readonly reconcile: Reconcile;
  private readonly onFailure: (key: string, error: unknown) => void;
  private stopped = false;

  constructor(reconcile: Reconcile, onFailure: (key: string, error: unknown) => void) {
    this.reconcile = reconcile;
    this.onFailure = onFailure;
  }

  get depth(): number {
    return this.waiting.size + this.running.size;
  }

  /** Keys whose latest reconcile failed. */
  get failing(): number {
    return this.failures.size;
  }

  add(key: string): void {
    this.waiting.add(key);
    this.dispatch();
  }

  /** Lets the reconciles in flight end, and starts no more. */
  async stop(): Promise<void> {
    this.stopped = true;
    await Promise.all(this.running.values());
  }

  private dispatch(): void {
    for (const key of this.waiting) {
      if (this.stopped || this.running.size >= WORKERS) return;
      if (this.running.has(key)) continue;
      this.waiting.delete(key);
      this.running.set(key, this.run(key));
    }
  }

  private async run(key: string): Promise<void> {
    clearTimeout(this.timers.get(key));
    this.timers.delete(key);
    let againMs: number | undefined;
    try {
      // Deferred, so that the key counts as running before any of the reconcile does.
      againMs = await Promise.resolve(key).then(this.reconcile);
      this.failures.delete(key);
    } catch (error) {
      const failures = (this.failures.get(key) ?? 0) + 1;
      this.failures.set(key, failures);
      againMs = backOffMs(failures, BACK_OFF);
      this.onFailure(key, error);
    }
    if (againMs !== undefined) this.timers.set(key, setTimeout(() => this.add(key), againMs).unref());
    this.running.delete(key);
    this.dispatch();
  }
}
