import { LRUCache } from 'lru-cache';
import { LIMITS } from './limits.ts';
import { Refusal } from './refusal.ts';
import type { SeatClaims } from './tokens/match-token.ts';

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

/** Stops one role's flood, or its slow requests, before they use up what a server has for the others. */
export class SeatLimits {
  private readonly rates = new RateLimiter();
  private readonly open = new Map<string, number>();

  async admit({ match, seat, role, generation }: SeatClaims, serve: () => Promise<void>): Promise<void> {
    const caller = `${match}/${seat}/${role}/${generation}`;
    this.rates.admit(caller);
    if ((this.open.get(caller) ?? 0) >= LIMITS.openRequestsPerRole) {
      throw new Refusal(429, `this role has ${LIMITS.openRequestsPerRole} requests open; let one finish first`, {
        retryAfterSeconds: 1,
      });
    }
    this.count(caller, 1);
    try {
      await serve();
    } finally {
      this.count(caller, -1);
    }
  }

  private count(caller: string, change: number): void {
    const open = (this.open.get(caller) ?? 0) + change;
    if (open === 0) this.open.delete(caller);
    else this.open.set(caller, open);
  }
}
