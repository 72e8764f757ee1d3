import type { Context } from 'koa';
import { RateLimiter } from '../lib/rate-limit.ts';
import { Refusal } from '../lib/refusal.ts';
import { SEAT_ENDPOINTS } from './endpoints.ts';
import { LIMITS } from './limits.ts';
import type { SeatClaims } from './token.ts';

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

  within(
    { match, seat, role, generation }: SeatClaims,
    query: Context['query'],
    serve: () => Promise<void>,
  ): Promise<void> {
    const caller = `${match}/${seat}/${role}/${generation}`;
    const pixels = pixelsAskedFor(query);
    this.rates.count(caller, 1 + pixels / PIXELS_PER_REQUEST);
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
