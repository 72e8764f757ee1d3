import type { Middleware } from 'koa';
import { LIMITS } from '../core/limits.ts';
import { RateLimiter } from '../core/rate-limit.ts';
import { Refusal } from '../core/refusal.ts';
import type { SeatClaims } from '../core/tokens/match-token.ts';
import type { ApiContext } from './context.ts';

/** Stops one role's flood, or its slow requests, before they use up what the API has for the others. */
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

/** Limits callers without the harness credential by address, so that they never use up a harness's allowance. */
export function limitStrangers(context: ApiContext): Middleware {
  const rates = new RateLimiter();
  return async (ctx, next) => {
    // Probes come from an address that a flood through the ingress may share.
    if (ctx.path !== '/health' && !(await context.isHarness(ctx))) rates.admit(ctx.ip);
    await next();
  };
}
