import { bodyParser } from '@koa/bodyparser';
import { Router, type RouterContext } from '@koa/router';
import * as z from 'zod';
import { Refusal } from '../../lib/refusal.ts';
import { parseOrRefuse } from '../../lib/validation.ts';
import { MatchDirectory } from '../../match/directory.ts';
import { fileCache } from '../../match/file-cache.ts';
import type { Recap } from '../../match/recap/format.ts';
import { mendedRenderState } from '../../match/recap/media.ts';
import { lastTurnOf } from '../../match/recap/race.ts';
import { type TurnViews, viewOf } from '../../match/views.ts';
import { type Page, sendPage } from '../../pages/layout.tsx';
import { mapSvg } from '../../pages/map.tsx';
import { matchPage, scoreboardPage } from '../../pages/match/index.tsx';
import { seatPage, turnPage } from '../../pages/seat/index.tsx';
import { SeatRecord } from '../../pages/seat/record.ts';
import { isLive, type Summary } from '../../pages/summary.ts';
import { SEAT_COUNT } from '../../seat/seats.ts';
import type { ApiContext } from '../context.ts';
import type { ResultsAccess } from './access.ts';
import type { Recaps } from './recaps.ts';
import { refusalsAsPages } from './refusal-pages.ts';
import type { Sessions } from './session.ts';
import { summarise } from './summary.ts';

/** People paste the whole header's value. */
const signInSchema = z.object({
  token: z.string().transform((text) => text.trim().replace(/^(authorization:\s*)?bearer\s+/i, '')),
});

const formBody = bodyParser({
  enableTypes: ['form'],
  formLimit: '8kb',
  onError: () => {
    throw new Refusal(400, 'the form is too long to hold a harness token; paste the token alone');
  },
});

interface OpenMatch {
  summary: Summary;
  directory: MatchDirectory;
  recap: Recap;
}

function numberIn({ params }: RouterContext, name: string, least: number, most: number): number {
  const value = /^\d+$/.test(params[name] ?? '') ? Number(params[name]) : Number.NaN;
  if (value >= least && value <= most) return value;
  throw new Refusal(404, `this match has no such ${name}; they run from ${least} to ${most}`);
}

const seatIn = (ctx: RouterContext): number => numberIn(ctx, 'seat', 0, SEAT_COUNT - 1);

/** A match's page, and its seats' turns. */
export function pageRoutes(context: ApiContext, access: ResultsAccess, recaps: Recaps, sessions: Sessions): Router {
  const router = new Router();
  // A turn's page and each map on it need the same views.
  const recentViews = fileCache<TurnViews>(4);
  const viewsOf = (directory: MatchDirectory, turn: number): Promise<TurnViews> =>
    recentViews(directory.viewsPath(turn), () => directory.views(turn));

  /** Answers with `pageOf`, or with the scoreboard and a way to sign in for a caller who may not see more. */
  function matchRoute(path: string, pageOf: (ctx: RouterContext, match: OpenMatch) => Promise<Page>): void {
    router.get(`/match/:id${path}`, refusalsAsPages, sessions.resume, async (ctx) => {
      const { summary, manifest } = await summarise(context, ctx.params.id);
      if (manifest && (await access.allows(ctx, manifest))) {
        const directory = MatchDirectory.of(context.dataDirectory, manifest.id);
        return sendPage(ctx, await pageOf(ctx, { summary, directory, recap: await recaps.of(directory) }));
      }
      if (path) ctx.status = 401;
      sendPage(ctx, scoreboardPage(summary));
    });
  }

  matchRoute('', async (ctx, { summary, directory, recap }) => {
    const videos = isLive(summary) ? 'live' : (await mendedRenderState(directory)).state;
    return matchPage({ summary, recap, videos, signedIn: sessions.hasCookie(ctx) && (await context.isHarness(ctx)) });
  });

  matchRoute('/seat/:seat', async (ctx, { directory, recap }) =>
    seatPage(await SeatRecord.read(directory, recap, seatIn(ctx))),
  );

  matchRoute('/seat/:seat/turn/:turn', async (ctx, { summary, directory, recap }) => {
    const [seat, turn] = [seatIn(ctx), numberIn(ctx, 'turn', 1, lastTurnOf(recap))];
    const [record, views] = await Promise.all([SeatRecord.read(directory, recap, seat), viewsOf(directory, turn)]);
    return turnPage(record, turn, viewOf(views, seat), isLive(summary));
  });

  router.get('/match/:id/map/:seat/:turn.svg', sessions.resume, async (ctx) => {
    const directory = await access.open(ctx);
    const views = await viewsOf(directory, numberIn(ctx, 'turn', 1, (await directory.recordedTurns()).length));
    ctx.set({ 'Content-Security-Policy': "default-src 'none'", 'X-Content-Type-Options': 'nosniff' });
    ctx.body = mapSvg(viewOf(views, ctx.params.seat === 'world' ? null : seatIn(ctx)));
    ctx.type = 'svg';
  });

  router.post('/match/:id/sign-in', refusalsAsPages, formBody, async (ctx) => {
    const { summary } = await summarise(context, ctx.params.id);
    try {
      await sessions.signIn(ctx, parseOrRefuse(signInSchema, ctx.request.body, 'the form').token);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      ctx.status = error.status;
      return sendPage(ctx, scoreboardPage(summary, error.message));
    }
    ctx.status = 303;
    ctx.redirect(`/match/${summary.scoreboard.match}`);
  });

  router.post('/sign-out', async (ctx) => {
    await sessions.signOut(ctx);
    ctx.status = 303;
    ctx.redirect('/');
  });

  return router;
}
