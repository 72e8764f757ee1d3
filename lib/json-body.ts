import type { Context, Middleware } from 'koa';
import { HTTP_LIMITS } from './http-limits.ts';
import { nestsDeeperThan } from './json.ts';
import { Refusal } from './refusal.ts';

let parser: Promise<Middleware> | undefined;

/** Loaded on first use, since it is large and a barrier does not need it to open its first turn. */
async function loadParser(): Promise<Middleware> {
  const { bodyParser } = await import('@koa/bodyparser');
  return bodyParser({
    detectJSON: () => true,
    jsonLimit: HTTP_LIMITS.bodyBytes,
    onError: (error) => {
      throw 'status' in error && error.status === 413
        ? new Refusal(413, `the body is over ${HTTP_LIMITS.bodyBytes} bytes; send less at a time`)
        : new Refusal(400, `the body is not JSON: ${error.message}`);
    },
  });
}

/** The body as JSON whatever its Content-Type, since `curl -d` sends another. It may be asked for again. */
export async function jsonBody(ctx: Context): Promise<unknown> {
  parser ??= loadParser();
  await (await parser)(ctx, async () => {});
  if (nestsDeeperThan(ctx.request.body, HTTP_LIMITS.bodyNesting)) {
    throw new Refusal(400, `the body nests deeper than ${HTTP_LIMITS.bodyNesting} levels; flatten it`);
  }
  return ctx.request.body;
}
