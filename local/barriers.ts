import type { Assignment } from '../engine-image/barrier/main.ts';
import { type Child, startChild } from '../lib/child.ts';

export interface Barrier extends Child {
  stopping: AbortController;
}

/**
 * Starts barrier processes. Over half of what a short match costs its barrier goes on loading and compiling code, so
 * one that has finished a match can rest until there is another.
 */
export class Barriers {
  private readonly reuses: boolean;
  private readonly resting = new Set<Barrier>();

  constructor(reuses: boolean) {
    this.reuses = reuses;
  }

  start({ env, engine }: Assignment & { engine: string }): Barrier {
    const [rested] = this.resting;
    if (rested) {
      this.resting.delete(rested);
      // If it has just died, its failure says so.
      rested.process.send({ env, engine }, () => {});
      return rested;
    }
    const stopping = new AbortController();
    const barrier = { ...startChild(['barrier', '--engine', engine], { env, signal: stopping.signal }), stopping };
    void barrier.failure.then(() => this.resting.delete(barrier));
    return barrier;
  }

  /** For one whose match has finished. */
  async release(barrier: Barrier): Promise<void> {
    if (this.reuses && barrier.process.connected) this.resting.add(barrier);
    else await this.stop(barrier);
  }

  /** Resolves once it has exited, with its failure. */
  stop({ stopping, failure }: Barrier): Promise<string | undefined> {
    stopping.abort();
    return failure;
  }

  async close(): Promise<void> {
    await Promise.all([...this.resting].map((barrier) => this.stop(barrier)));
  }
}
