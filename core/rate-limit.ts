import { LRUCache } from 'lru-cache';
import { LIMITS } from './limits.ts';
import { Refusal } from './refusal.ts';

/** A token bucket for each caller. */
export class RateLimiter {
  private readonly buckets = new LRUCache<string, { tokens: number; at: number }>({ max: 4096 });

  /** Counts one request, or refuses it with 429. */
  admit(caller: string, now: number = performance.now()): void {
    const bucket = this.buckets.get(caller) ?? { tokens: LIMITS.requestBurst, at: now };
    const earned = ((now - bucket.at) / 1000) * LIMITS.requestsPerSecond;
    const tokens = Math.min(LIMITS.requestBurst, bucket.tokens + earned);
    if (tokens < 1) {
      throw new Refusal(429, `over ${LIMITS.requestsPerSecond} requests a second; slow down, or poll with ?wait=`, {
        retryAfterSeconds: 1,
      });
    }
    this.buckets.set(caller, { tokens: tokens - 1, at: now });
  }
}
