import { relative } from 'node:path';
import Koa from 'koa';
import { answerErrors } from '../lib/http-errors.ts';
import { Refusal } from '../lib/refusal.ts';
import { DamagedFile, warnOfDamage } from '../match/damage.ts';
import type { ApiContext } from './context.ts';
import { experimentRoutes } from './experiments/routes.ts';
import { harnessRoutes } from './harness/routes.ts';
import { helpRoutes } from './help/routes.ts';
import { limitPublicCallers } from './limits.ts';
import { apiMetrics } from './metrics.ts';
import { resultsRoutes } from './results/routes.ts';
import { seatRoutes } from './seat-plane.ts';

/** By its place in the data directory, which tells a stranger nothing about the machine. */
const nameDamage =
  ({ dataDirectory }: ApiContext): Koa.Middleware =>
  (_ctx, next) =>
    next().catch((error: unknown) => {
      if (!(error instanceof DamagedFile)) throw error;
      warnOfDamage(error.message);
      throw new Refusal(500, `${relative(dataDirectory, error.path)} is damaged or missing; restore it from a backup`);
    });

export function createApi(context: ApiContext): Koa {
  const metrics = apiMetrics(context);
  const app = new Koa();
  // Failures reach answerErrors. What is left for Koa to report is a caller hanging up.
  app.on('error', (error) => context.log.debug({ err: error }, 'connection failed'));
  app.use(metrics.countRequests);
  app.use(answerErrors(context.log));
  app.use(nameDamage(context));
  app.use(seatRoutes(context).routes());
  app.use(limitPublicCallers(context));
  app.use(metrics.router.routes());
  for (const routes of [harnessRoutes, helpRoutes, resultsRoutes, experimentRoutes]) app.use(routes(context).routes());
  return app;
}
