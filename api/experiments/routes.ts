import Router from '@koa/router';
import { leaderboardCsv } from '../../experiments/ratings/csv.ts';
import { readRecords } from '../../experiments/record.ts';
import { Refusal } from '../../lib/refusal.ts';
import { sendPage } from '../../pages/layout.tsx';
import { leaderboardPage } from '../../pages/leaderboard/index.tsx';
import type { ApiContext } from '../context.ts';
import { Rater } from './rater.ts';
import { serviceRoutes } from './services.ts';

export function experimentRoutes(context: ApiContext): Router {
  const router = new Router();
  const leaderboards = new Rater(context);

  router.use(serviceRoutes(context).routes());

  router.get('/bench/experiments', async (ctx) => {
    await context.requireHarness(ctx);
    const records = await readRecords(context.dataDirectory);
    ctx.body = records.filter(({ deleted }) => !deleted).map(({ name, status }) => ({ name, ...status }));
  });

  router.get('/bench/ratings', async (ctx) => {
    const query = new URLSearchParams(ctx.querystring);
    const format = query.get('format') ?? 'json';
    if (format !== 'json' && format !== 'csv') throw new Refusal(400, 'format is json or csv');
    const boards = await leaderboards.list(query.get('suite') ?? undefined);
    if (format === 'csv') ctx.attachment('ratings.csv');
    ctx.body = format === 'csv' ? leaderboardCsv(boards) : boards;
  });

  router.get('/leaderboard', async (ctx) => {
    const query = new URLSearchParams(ctx.querystring);
    const boards = await leaderboards.list();
    const suite = query.get('suite');
    const [board] = suite ? await leaderboards.list(suite) : boards;
    if (suite && !board) ctx.status = 404;
    sendPage(ctx, leaderboardPage(board, boards, query.get('entry')));
  });

  return router;
}
