import type { Middleware } from 'koa';
import type { Logger } from './log.ts';
import { Refusal } from './refusal.ts';

/** Gives every failure, an unknown path included, the body `{"error": …}`. */
export function answerErrors(log: Logger): Middleware {
  return async (ctx, next) => {
    try {
      await next();
      if (ctx.status === 404 && ctx.body === undefined) {
        throw new Refusal(
          404,
          `nothing answers ${ctx.method} ${ctx.path}; see /bench/help/harness or /bench/help/agent`,
        );
      }
    } catch (error) {
      if (!(error instanceof Refusal)) log.error({ err: error, path: ctx.path }, 'request failed');
      const refusal =
        error instanceof Refusal ? error : new Refusal(500, "meerkat failed; the server's log has the cause");
      if (refusal.retryAfterSeconds !== undefined) ctx.set('Retry-After', String(refusal.retryAfterSeconds));
      ctx.status = refusal.status;
      ctx.body = { error: refusal.message, ...refusal.fields };
    }
  };
}
