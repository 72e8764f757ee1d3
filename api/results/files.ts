import { setTimeout as sleep } from 'node:timers/promises';
import type { Context } from 'koa';
import send from 'send';
import { Refusal } from '../../lib/refusal.ts';
import type { MatchDirectory } from '../../match/directory.ts';
import { mendedRenderState } from '../../match/recap/media.ts';
import { whileConnected } from '../matches.ts';

const WAIT = { seconds: 30, pollMs: 250, requests: 256, retryAfterSeconds: 10 };

/** Answers Range and conditional requests. `name` is one of meerkat's own, never a caller's text. */
export function sendFile(ctx: Context, folder: string, name: string): Promise<void> {
  return new Promise((resolve, reject) => {
    ctx.status = 200;
    ctx.respond = false;
    ctx.set('X-Content-Type-Options', 'nosniff');
    ctx.res.once('close', resolve);
    send(ctx.req, name, { root: folder, cacheControl: false })
      .on('error', (error: Error & { status: number; headers?: Record<string, string> }) => {
        if (ctx.res.headersSent) return void ctx.res.destroy();
        ctx.respond = true;
        ctx.remove('Content-Type');
        ctx.set(error.headers ?? {});
        if (error.status === 404) reject(new Refusal(404, `this match has no ${name}`));
        else reject(error.status < 500 ? new Refusal(error.status, `${error.message}; ask for the whole file`) : error);
      })
      .pipe(ctx.res);
  });
}

/** Holds requests for media until the render is done. It polls, since a shared volume sends no file events. */
export class RenderWaiter {
  private waiting = 0;

  /** Resolves to whether it had to wait, or refuses with 503. */
  async untilRendered(ctx: Context, directory: MatchDirectory): Promise<boolean> {
    const connected = whileConnected(ctx);
    const until = Date.now() + (this.waiting < WAIT.requests ? WAIT.seconds * 1000 : 0);
    this.waiting++;
    try {
      for (let waited = false; ; waited = true) {
        const render = await mendedRenderState(directory);
        if (render.state === 'rendered') return waited;
        if (connected.aborted || Date.now() >= until) {
          const reason =
            render.state === 'failed'
              ? 'rendering failed; render-error.txt in the match directory has the cause, and "meerkat render" tries again'
              : 'the videos are not ready; they are rendered once the match ends or is deleted';
          throw new Refusal(503, reason, { retryAfterSeconds: WAIT.retryAfterSeconds });
        }
        await sleep(WAIT.pollMs);
      }
    } finally {
      this.waiting--;
    }
  }
}
