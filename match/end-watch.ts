import { setTimeout as delay } from 'node:timers/promises';
import { Refusal } from '../lib/refusal.ts';
import { LIMITS } from '../seat/limits.ts';
import { askBarrier } from './barrier-client.ts';
import type { MatchRuntime } from './runtime.ts';

const WAITING_FOR_ENDS = 1024;
const RETRY_MS = 100;

/** Waits for matches to end. Anyone may wait, so all who wait for one match share one request to its barrier. */
export class EndWatch {
  private readonly runtime: MatchRuntime;
  private readonly checks = new Map<string, Promise<boolean>>();
  private waiting = 0;

  constructor(runtime: MatchRuntime) {
    this.runtime = runtime;
  }

  /** Resolves once the match is done or deleted, the time is up, or the signal aborts. */
  async wait(id: string, seconds: number, signal: AbortSignal): Promise<void> {
    if (this.waiting >= WAITING_FOR_ENDS) {
      throw new Refusal(429, `${WAITING_FOR_ENDS} requests are waiting; poll without ?wait`, { retryAfterSeconds: 1 });
    }
    const limit = Math.min(seconds, LIMITS.waitSeconds) * 1000;
    const timeUp = delay(limit, true, { signal, ref: false }).catch(() => true);
    this.waiting++;
    try {
      let isOver = false;
      while (!isOver) isOver = await Promise.race([timeUp, this.sharedCheck(id)]);
    } finally {
      this.waiting--;
    }
  }

  private sharedCheck(id: string): Promise<boolean> {
    const check = this.checks.get(id) ?? this.isOverSoon(id).finally(() => this.checks.delete(id));
    this.checks.set(id, check);
    return check;
  }

  private async isOverSoon(id: string): Promise<boolean> {
    const handle = await this.runtime.find(id);
    if (!handle || handle.scoreboard.done) return true;
    if ((await askBarrier(handle, { until: 'done', wait: LIMITS.waitSeconds }))?.done) return true;
    return delay(RETRY_MS, false);
  }
}
