import type { Middleware } from 'koa';
import { RateLimiter } from '../lib/rate-limit.ts';
import type { ApiContext } from './context.ts';

/** Limits callers without the harness credential by address, so that they never use up a harness's allowance. */
export function limitPublicCallers(context: ApiContext): Middleware {
  const rates = new RateLimiter();
  return async (ctx, next) => {
    // Probes come from an address that a flood through the ingress may share.
    if (ctx.path !== '/health' && !(await context.isHarness(ctx))) rates.count(ctx.ip);
    await next();
  };
}
