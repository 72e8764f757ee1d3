import { hkdfSync, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { EncryptJWT, jwtDecrypt } from 'jose';
import type { Context, Middleware } from 'koa';
import type { ApiContext } from '../context.ts';

const COOKIE = 'meerkat_viewer';
const SESSION_SECONDS = 7 * 24 * 3600;

export interface Sessions {
  /** Lets the cookie stand in for the Authorization header. Only for routes that change nothing. */
  resume: Middleware;
  /** Refuses a token that the harness plane would refuse. */
  signIn(ctx: Context, token: string): Promise<void>;
  /** Voids every copy of the cookie, on every server that shares the data directory. */
  signOut(ctx: Context): Promise<void>;
  hasCookie(ctx: Context): boolean;
}

/**
 * A browser cannot put a header on a video's request, so it keeps the harness token in a cookie. The token is
 * encrypted, because browsers send a cookie to every port of a host: another server there must not get the token.
 */
export function createSessions(context: ApiContext): Sessions {
  const secret = context.keys.issuer.export({ type: 'pkcs8', format: 'der' });
  const key = new Uint8Array(hkdfSync('sha256', secret, '', COOKIE, 32));

  function setCookie(ctx: Context, value: string, more = ''): void {
    const secure = ctx.secure || ctx.get('x-forwarded-proto') === 'https' ? '; Secure' : '';
    ctx.append('Set-Cookie', `${COOKIE}=${value}; Path=/; HttpOnly; SameSite=Lax${secure}${more}`);
  }

  /** An empty file for each session that was ended before its time. */
  const ended = join(context.dataDirectory, 'ended-sessions');

  async function sessionOf(ctx: Context): Promise<{ token: string; jti: string } | undefined> {
    const cookie = ctx.cookies.get(COOKIE);
    const opened = cookie && (await jwtDecrypt<{ token: string; jti: string }>(cookie, key).catch(() => undefined));
    return opened && !existsSync(join(ended, opened.payload.jti)) ? opened.payload : undefined;
  }

  return {
    async resume(ctx, next) {
      const session = !ctx.get('authorization') && (await sessionOf(ctx));
      if (session) ctx.req.headers.authorization = `Bearer ${session.token}`;
      await next();
    },
    async signIn(ctx, token) {
      ctx.req.headers.authorization = `Bearer ${token}`;
      await context.requireHarness(ctx);
      const session = new EncryptJWT({ token }).setJti(randomUUID()).setExpirationTime(`${SESSION_SECONDS}s`);
      setCookie(ctx, await session.setProtectedHeader({ alg: 'dir', enc: 'A256GCM' }).encrypt(key));
    },
    async signOut(ctx) {
      const session = await sessionOf(ctx);
      if (session) {
        await mkdir(ended, { recursive: true });
        await writeFile(join(ended, session.jti), '');
      }
      setCookie(ctx, '', '; Max-Age=0');
    },
    hasCookie: (ctx) => Boolean(ctx.cookies.get(COOKIE)),
  };
}
