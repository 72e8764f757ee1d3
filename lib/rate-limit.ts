import { LRUCache } from 'lru-cache';
import { HTTP_LIMITS } from './http-limits.ts';
import { Refusal } from './refusal.ts';

/** Limits each caller's requests a second, with room for a burst. */
export class RateLimiter {
  private readonly buckets = new LRUCache<string, { tokens: number; at: number }>({ max: 4096 });

  /** Counts a request as `cost` ordinary ones, or refuses it with 429. */
  count(caller: string, cost = 1, now: number = performance.now()): void {
    const bucket = this.buckets.get(caller) ?? { tokens: HTTP_LIMITS.requestBurst, at: now };
    const earned = ((now - bucket.at) / 1000) * HTTP_LIMITS.requestsPerSecond;
    const tokens = Math.min(HTTP_LIMITS.requestBurst, bucket.tokens + earned);
    if (tokens < cost) {
      const advice = `over ${HTTP_LIMITS.requestsPerSecond} requests a second; slow down, or poll with ?wait=`;
      throw new Refusal(429, advice, { retryAfterSeconds: 1 });
    }
    this.buckets.set(caller, { tokens: tokens - cost, at: now });
  }
}
