import { hkdfSync } from 'node:crypto';
import { CompactEncrypt, compactDecrypt } from 'jose';
import type { Context, Middleware } from 'koa';
import type { ApiContext } from '../context.ts';

const COOKIE = 'meerkat_viewer';

export interface Sessions {
  /** Lets the cookie stand in for the Authorization header. Only for routes that change nothing. */
  resume: Middleware;
  /** Refuses a token that the harness plane would refuse. */
  signIn(ctx: Context, token: string): Promise<void>;
  signOut(ctx: Context): void;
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

  return {
    async resume(ctx, next) {
      const sealed = ctx.cookies.get(COOKIE);
      const opened = sealed && !ctx.get('authorization') && (await compactDecrypt(sealed, key).catch(() => undefined));
      if (opened) ctx.req.headers.authorization = `Bearer ${Buffer.from(opened.plaintext)}`;
      await next();
    },
    async signIn(ctx, token) {
      ctx.req.headers.authorization = `Bearer ${token}`;
      await context.requireHarness(ctx);
      setCookie(
        ctx,
        await new CompactEncrypt(Buffer.from(token)).setProtectedHeader({ alg: 'dir', enc: 'A256GCM' }).encrypt(key),
      );
    },
    signOut: (ctx) => setCookie(ctx, '', '; Max-Age=0'),
    hasCookie: (ctx) => Boolean(ctx.cookies.get(COOKIE)),
  };
}
