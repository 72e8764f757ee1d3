import Router from '@koa/router';
import type { Context } from 'koa';
import type { BoardQuery } from '../../experiments/ratings/boards.ts';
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

  async function boardQueryOf(ctx: Context): Promise<BoardQuery> {
    const query = new URLSearchParams(ctx.querystring);
    const [word, reference] = ['suite', 'reference'].map((name) => query.get(name) || undefined);
    ctx.set('Cache-Control', 'private, no-cache');
    return { word, reference, isPublic: !(await context.isHarness(ctx)) };
  }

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
    const boards = await leaderboards.list(await boardQueryOf(ctx));
    if (format === 'csv') ctx.attachment('ratings.csv');
    ctx.body = format === 'csv' ? leaderboardCsv(boards) : boards;
  });

  router.get('/leaderboard', async (ctx) => {
    const asked = await boardQueryOf(ctx);
    const boards = await leaderboards.list({ isPublic: asked.isPublic });
    const found = asked.word || asked.reference ? await leaderboards.list(asked) : boards;
    // A name that fits several gets the list of them, to choose from.
    const isAmbiguous = asked.word !== undefined && found.length > 1;
    if (isAmbiguous) ctx.status = 300;
    const entry = new URLSearchParams(ctx.querystring).get('entry');
    sendPage(ctx, isAmbiguous ? leaderboardPage(undefined, found, entry) : leaderboardPage(found[0], boards, entry));
  });

  return router;
}
