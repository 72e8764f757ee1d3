import { bodyParser } from '@koa/bodyparser';
import type { Middleware } from 'koa';
import { LIMITS } from './limits.ts';
import type { Logger } from './log.ts';
import { nestsDeeperThan } from './nesting.ts';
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

/** Parses the body as JSON whatever its Content-Type, since `curl -d` sends another. */
export function jsonBody(): Middleware {
  const parse = bodyParser({
    detectJSON: () => true,
    jsonLimit: LIMITS.bodyBytes,
    onError: (error) => {
      throw 'status' in error && error.status === 413
        ? new Refusal(413, `the body is over ${LIMITS.bodyBytes} bytes; send less at a time`)
        : new Refusal(400, `the body is not JSON: ${error.message}`);
    },
  });
  return (ctx, next) =>
    parse(ctx, () => {
      if (nestsDeeperThan(ctx.request.body, LIMITS.bodyNesting)) {
        throw new Refusal(400, `the body nests deeper than ${LIMITS.bodyNesting} levels; flatten it`);
      }
      return next();
    });
}
