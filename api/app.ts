import Koa, { type Middleware } from 'koa';
import { answerErrors } from '../core/http.ts';
import type { ApiContext } from './context.ts';
import { experimentRoutes } from './experiments/routes.ts';
import { harnessRoutes } from './harness/routes.ts';
import { helpRoutes } from './help/routes.ts';
import { limitStrangers } from './limits.ts';
import { seatRoutes } from './seat-plane.ts';
import { storyRoutes } from './story/routes.ts';

/** `middleware` runs outermost, so it sees every request and its final status. */
export function createApi(context: ApiContext, middleware: readonly Middleware[] = []): Koa {
  const app = new Koa();
  // Failures reach answerErrors. What is left for Koa to report is a caller hanging up.
  app.on('error', (error) => context.log.debug({ err: error }, 'connection failed'));
  for (const outer of middleware) app.use(outer);
  app.use(answerErrors(context.log));
  app.use(seatRoutes(context).routes());
  app.use(limitStrangers(context));
  for (const routes of [harnessRoutes, helpRoutes, storyRoutes, experimentRoutes]) app.use(routes(context).routes());
  return app;
}
