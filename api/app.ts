import Koa from 'koa';
import { answerErrors } from '../lib/http-errors.ts';
import type { ApiContext } from './context.ts';
import { experimentRoutes } from './experiments/routes.ts';
import { harnessRoutes } from './harness/routes.ts';
import { helpRoutes } from './help/routes.ts';
import { limitStrangers } from './limits.ts';
import { apiMetrics } from './metrics.ts';
import { storyRoutes } from './results/routes.ts';
import { seatRoutes } from './seat-plane.ts';

export function createApi(context: ApiContext): Koa {
  const metrics = apiMetrics(context);
  const app = new Koa();
  // Failures reach answerErrors. What is left for Koa to report is a caller hanging up.
  app.on('error', (error) => context.log.debug({ err: error }, 'connection failed'));
  app.use(metrics.countRequests);
  app.use(answerErrors(context.log));
  app.use(seatRoutes(context).routes());
  app.use(limitStrangers(context));
  app.use(metrics.router.routes());
  for (const routes of [harnessRoutes, helpRoutes, storyRoutes, experimentRoutes]) app.use(routes(context).routes());
  return app;
}
