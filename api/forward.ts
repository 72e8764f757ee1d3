import type { IncomingHttpHeaders } from 'node:http';
import { finished } from 'node:stream';
import type { Context } from 'koa';
import { startRequest } from '../lib/http-client.ts';

const REQUEST_HEADERS = ['authorization', 'content-type', 'content-length', 'content-encoding', 'idempotency-key'];
const ANSWER_HEADERS = ['content-type', 'content-length', 'retry-after'];

function pick(headers: IncomingHttpHeaders, names: readonly string[]): IncomingHttpHeaders {
  const picked: IncomingHttpHeaders = {};
  for (const name of names) if (headers[name] !== undefined) picked[name] = headers[name];
  return picked;
}

/** Streams the request to a barrier and its answer back. False, with nothing sent, if the barrier gives none. */
export function forward(ctx: Context, barrierUrl: string): Promise<boolean> {
  const { req, res } = ctx;
  const hasBody = ctx.method === 'POST';
  const headers = pick(req.headers, hasBody ? REQUEST_HEADERS : ['authorization']);
  const upstream = startRequest(barrierUrl, { method: ctx.method, path: ctx.path + ctx.search, headers });

  if (hasBody) req.pipe(upstream);
  else upstream.end();

  return new Promise((resolve) => {
    let answered = false;
    finished(res, () => {
      // A caller that hangs up frees its place among the barrier's waiting requests.
      if (!res.writableFinished || !req.complete) upstream.destroy();
      // Many clients read no answer until they have sent the whole body.
      req.unpipe().resume();
      resolve(true);
    });

    upstream.on('error', () => {
      if (!answered) resolve(false);
    });
    upstream.on('response', (answer) => {
      answered = true;
      ctx.respond = false;
      res.writeHead(answer.statusCode ?? 502, { ...pick(answer.headers, ANSWER_HEADERS), 'cache-control': 'no-store' });
      answer.on('error', () => res.destroy()).pipe(res);
    });
  });
}
