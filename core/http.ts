import { bodyParser } from '@koa/bodyparser';
import type { Context, Middleware } from 'koa';
import { nestsDeeperThan } from './json.ts';
import { LIMITS } from './limits.ts';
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

const parseJsonBody = bodyParser({
  detectJSON: () => true,
  jsonLimit: LIMITS.bodyBytes,
  onError: (error) => {
    throw 'status' in error && error.status === 413
      ? new Refusal(413, `the body is over ${LIMITS.bodyBytes} bytes; send less at a time`)
      : new Refusal(400, `the body is not JSON: ${error.message}`);
  },
});

/** The body as JSON whatever its Content-Type, since `curl -d` sends another. It may be asked for again. */
export async function jsonBody(ctx: Context): Promise<unknown> {
  await parseJsonBody(ctx, async () => {});
  if (nestsDeeperThan(ctx.request.body, LIMITS.bodyNesting)) {
    throw new Refusal(400, `the body nests deeper than ${LIMITS.bodyNesting} levels; flatten it`);
  }
  return ctx.request.body;
}
