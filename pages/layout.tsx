import type { Context } from 'koa';
import type { ComponentChildren, VNode } from 'preact';
import { renderToString } from 'preact-render-to-string';
import { ASSETS } from './assets.ts';
import { Links, LinksContext, useLinks } from './links.ts';

export interface Page {
  title: string;
  body: ComponentChildren;
  /** What it shows may change, so a served page keeps itself up to date. */
  changes?: boolean;
}

/** The browser loads nothing from elsewhere, and runs no script but meerkat's own file. */
function contentPolicy({ home }: Links): string {
  const own = home === 'server' ? "'self'" : "'self' file:";
  return `default-src 'none'; script-src ${own}; style-src ${own} 'unsafe-inline'; img-src ${own} data:; media-src ${own}; connect-src 'self'; form-action ${own}; base-uri 'none'`;
}

function Document({ title, body, changes }: Page): VNode {
  const links = useLinks();
  return (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={contentPolicy(links)} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`${title} · meerkat`}</title>
        <link rel="icon" href="data:," />
        <link rel="stylesheet" href={links.asset(ASSETS.style)} />
        <script defer src={links.asset(ASSETS.script)} />
      </head>
      <body>
        <header class="site">
          <b>meerkat</b>
          {links.list() && (
            <nav aria-label="Site">
              <a href={links.list()}>Matches</a>
              <a href={links.studies()}>Leaderboard</a>
            </nav>
          )}
          <p id="lost" class="tag warn" role="status" hidden>
            The server is not answering, so this page may be out of date.
          </p>
        </header>
        <main data-changes={(changes && links.home === 'server') || undefined}>{body}</main>
      </body>
    </html>
  );
}

export function pageHtml(page: Page, links: Links): string {
  const document = (
    <LinksContext.Provider value={links}>
      <Document {...page} />
    </LinksContext.Provider>
  );
  return `<!doctype html>${renderToString(document)}`;
}

export function sendPage(ctx: Context, page: Page): void {
  ctx.type = 'html';
  ctx.set({ 'Cache-Control': 'no-store', 'Referrer-Policy': 'same-origin', 'X-Frame-Options': 'SAMEORIGIN' });
  ctx.body = pageHtml(page, new Links('server'));
}
