import type { Context } from 'koa';
import { LRUCache } from 'lru-cache';
import { LIMITS } from './limits.ts';
import { Refusal } from './refusal.ts';
import { SEAT_ENDPOINTS } from './seat/endpoints.ts';
import type { SeatClaims } from './tokens/match-token.ts';

/** A token bucket for each caller. */
export class RateLimiter {
  private readonly buckets = new LRUCache<string, { tokens: number; at: number }>({ max: 4096 });

  /** Counts a request as `cost` ordinary ones, or refuses it with 429. */
  admit(caller: string, cost = 1, now: number = performance.now()): void {
    const bucket = this.buckets.get(caller) ?? { tokens: LIMITS.requestBurst, at: now };
    const earned = ((now - bucket.at) / 1000) * LIMITS.requestsPerSecond;
    const tokens = Math.min(LIMITS.requestBurst, bucket.tokens + earned);
    if (tokens < cost) {
      throw new Refusal(429, `over ${LIMITS.requestsPerSecond} requests a second; slow down, or poll with ?wait=`, {
        retryAfterSeconds: 1,
      });
    }
    this.buckets.set(caller, { tokens: tokens - cost, at: now });
  }
}

/** Painting this many pixels takes about as long as an ordinary answer. */
const PIXELS_PER_REQUEST = 8192;

/** 0 unless the query asks for a picture. */
function pixelsAskedFor(query: Context['query']): number {
  const picture = query.format === 'png' ? SEAT_ENDPOINTS.observe.query.safeParse(query).data : undefined;
  return picture ? picture.width * picture.height : 0;
}

/** Stops one role's flood, or its slow requests, before they use up what a server has for the others. */
export class SeatLimits {
  private readonly rates = new RateLimiter();
  private readonly open = new Map<string, number>();

  admit(
    { match, seat, role, generation }: SeatClaims,
    query: Context['query'],
    serve: () => Promise<void>,
  ): Promise<void> {
    const caller = `${match}/${seat}/${role}/${generation}`;
    const pixels = pixelsAskedFor(query);
    this.rates.admit(caller, 1 + pixels / PIXELS_PER_REQUEST);
    const alone = (): Promise<void> => this.whileOpen(`${caller}/png`, 1, 'a picture', serve);
    const limit = LIMITS.openRequestsPerRole;
    return this.whileOpen(caller, limit, `${limit} requests`, pixels > 0 ? alone : serve);
  }

  private async whileOpen(key: string, limit: number, what: string, serve: () => Promise<void>): Promise<void> {
    if ((this.open.get(key) ?? 0) >= limit) {
      throw new Refusal(429, `this role is already waiting for ${what}; take an answer first`, {
        retryAfterSeconds: 1,
      });
    }
    this.count(key, 1);
    try {
      await serve();
    } finally {
      this.count(key, -1);
    }
  }

  private count(key: string, change: number): void {
    const open = (this.open.get(key) ?? 0) + change;
    if (open === 0) this.open.delete(key);
    else this.open.set(key, open);
  }
}
