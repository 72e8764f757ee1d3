import Router from '@koa/router';
import type { Context } from 'koa';
import type { BoardQuery } from '../../experiments/ratings/boards.ts';
import { leaderboardCsv } from '../../experiments/ratings/csv.ts';
import { readRecords } from '../../experiments/record.ts';
import { Refusal } from '../../lib/refusal.ts';
import { liveMatches } from '../../match/runtime.ts';
import { experimentPage } from '../../pages/experiment.tsx';
import { sendPage } from '../../pages/layout.tsx';
import { entryPage } from '../../pages/leaderboard/entry.tsx';
import { leaderboardPage } from '../../pages/leaderboard/index.tsx';
import { type PublicExperiment, publicExperiment } from '../../pages/summary.ts';
import type { ApiContext } from '../context.ts';
import { refusalsAsPages } from '../results/refusal-pages.ts';
import { summariseAll } from '../results/summary.ts';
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
    const format = new URLSearchParams(ctx.querystring).get('format') ?? 'json';
    if (format !== 'json' && format !== 'csv') throw new Refusal(400, 'format is json or csv');
    const boards = await leaderboards.list(await boardQueryOf(ctx));
    if (format === 'csv') ctx.attachment('ratings.csv');
    ctx.body = format === 'csv' ? leaderboardCsv(boards) : boards;
  });

  const publicExperiments = async (): Promise<PublicExperiment[]> =>
    (await readRecords(context.dataDirectory)).flatMap((record) =>
      record.deleted ? [] : publicExperiment(record, context.dataDirectory),
    );

  router.get('/leaderboard', refusalsAsPages, async (ctx) => {
    const asked = await boardQueryOf(ctx);
    const boards = await leaderboards.list({ isPublic: asked.isPublic });
    const found = asked.word || asked.reference ? await leaderboards.list(asked) : boards;
    // A name that fits several gets the list of them, to choose from.
    const isAmbiguous = asked.word !== undefined && found.length > 1;
    if (isAmbiguous) ctx.status = 300;
    const board = isAmbiguous ? undefined : found[0];
    const entry = board?.entries.find(({ id }) => id === ctx.query.entry);
    if (board && entry) return sendPage(ctx, entryPage(board, entry));
    sendPage(
      ctx,
      leaderboardPage({ board, boards: isAmbiguous ? found : boards, experiments: await publicExperiments() }),
    );
  });

  router.get('/experiment/:name', refusalsAsPages, async (ctx) => {
    const record = (await readRecords(context.dataDirectory)).find(({ name }) => name === ctx.params.name);
    if (!record) throw new Refusal(404, 'no experiment of that name is stored here; /leaderboard lists them');
    const live = (await liveMatches(context.runtime)).filter(({ experiment }) => experiment === record.name);
    const boards = await leaderboards.list({ isPublic: true });
    const board = boards.find(({ experiments }) => experiments.includes(record.name));
    sendPage(
      ctx,
      experimentPage(publicExperiment(record, context.dataDirectory), await summariseAll(context, live), board),
    );
  });

  return router;
}
