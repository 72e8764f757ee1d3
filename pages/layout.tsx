import { createHash } from 'node:crypto';
import type { Context } from 'koa';
import type { ComponentChildren, VNode } from 'preact';
import { renderToString } from 'preact-render-to-string';
import { STYLE } from './style.ts';

export interface Page {
  title: string;
  body: ComponentChildren;
  /** Rules beside the shared ones. Never built from user text. */
  style?: string;
  /** Never built from user text. */
  script?: string;
  /** A page that opens from disk has no server to link to. */
  offline?: boolean;
}

/** The browser loads nothing from elsewhere, and runs no script but the page's own. */
function contentPolicy({ script, offline }: Page): string {
  const scripts = script ? `'sha256-${createHash('sha256').update(script).digest('base64')}'` : "'none'";
  const own = offline ? "'self' file:" : "'self'";
  return `default-src 'none'; script-src ${scripts}; style-src 'unsafe-inline'; img-src ${own} data:; media-src ${own}; connect-src 'self'; form-action 'self'; base-uri 'none'`;
}

function Document(page: Page): VNode {
  return (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={contentPolicy(page)} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`${page.title} · meerkat`}</title>
        <link rel="icon" href="data:," />
        <style dangerouslySetInnerHTML={{ __html: STYLE + (page.style ?? '') }} />
      </head>
      <body>
        <header class="site">
          <b>meerkat</b>
          {!page.offline && (
            <nav>
              <a href="/">Matches</a>
              <a href="/leaderboard">Leaderboard</a>
            </nav>
          )}
        </header>
        <main>{page.body}</main>
        {page.script && <script type="module" dangerouslySetInnerHTML={{ __html: page.script }} />}
      </body>
    </html>
  );
}

export const pageHtml = (page: Page): string => `<!doctype html>${renderToString(<Document {...page} />)}`;

export function sendPage(ctx: Context, page: Page): void {
  ctx.type = 'html';
  ctx.set({ 'Cache-Control': 'no-store', 'Referrer-Policy': 'same-origin', 'X-Frame-Options': 'SAMEORIGIN' });
  ctx.body = pageHtml(page);
}
