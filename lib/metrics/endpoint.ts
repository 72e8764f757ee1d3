import type { Context, Middleware } from 'koa';
import type { Exporter } from './exporter.ts';
import type { Family } from './family.ts';

export const METRICS_PATH = '/metrics';

export interface MetricsEndpoint {
  /** Goes outermost, so that it sees each request's final status. */
  countRequests: Middleware;
  scrape(ctx: Context): Promise<void>;
}

/** Nothing is loaded or counted before the first scrape, so a process that nobody watches pays nothing. */
export function metricsEndpoint(collect: () => Family[] | Promise<Family[]>): MetricsEndpoint {
  let exporter: Exporter | undefined;
  return {
    async countRequests(ctx, next): Promise<void> {
      const start = performance.now();
      await next();
      if (!exporter) return;
      // The route's pattern, never the path: a caller must not be able to make labels.
      const route = ctx.routerPath ? `${ctx.method} ${ctx.routerPath}` : 'other';
      exporter.countRequest(route, ctx.status, Number(ctx.query.wait) ? undefined : (performance.now() - start) / 1000);
    },
    async scrape(ctx): Promise<void> {
      const { Exporter } = await import('./exporter.ts');
      exporter ??= new Exporter();
      ctx.body = await exporter.expose(await collect());
      ctx.set('Content-Type', exporter.contentType);
    },
  };
}
