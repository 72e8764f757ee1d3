import { bodyParser } from '@koa/bodyparser';
import { Router } from '@koa/router';
import type { Middleware } from 'koa';
import * as z from 'zod';
import { Refusal } from '../../lib/refusal.ts';
import { parseOrRefuse } from '../../lib/validation.ts';
import { MatchDirectory } from '../../match/directory.ts';
import { mendedRenderState } from '../../match/recap/media.ts';
import { sendPage } from '../../pages/layout.tsx';
import { listPage } from '../../pages/list.tsx';
import { scoreboardPage, storyPage } from '../../pages/match/index.tsx';
import { refusalPage } from '../../pages/refusal.tsx';
import type { ApiContext } from '../context.ts';
import { findManifest } from '../matches.ts';
import type { ResultsAccess } from './access.ts';
import type { Recaps } from './recaps.ts';
import type { Sessions } from './session.ts';
import { summarise } from './summary.ts';

const PAGE_SIZE = 25;
const listQuerySchema = z.object({ page: z.coerce.number().int().min(1).default(1) });
const signInSchema = z.object({ token: z.string().trim().min(1) });

/** A browser gets a refusal as a page; any other caller gets the usual JSON. */
const refusalsAsPages: Middleware = async (ctx, next) => {
  try {
    await next();
  } catch (error) {
    if (!(error instanceof Refusal) || ctx.accepts('json', 'html') !== 'html') throw error;
    ctx.status = error.status;
    sendPage(ctx, refusalPage(error));
  }
};

const formBody = bodyParser({
  enableTypes: ['form'],
  formLimit: '8kb',
  onError: () => {
    throw new Refusal(400, 'the form is too long to hold a harness token; paste the token alone');
  },
});

export function pageRoutes(
  context: ApiContext,
  parts: { access: ResultsAccess; recaps: Recaps; sessions: Sessions },
): Router {
  const { access, recaps, sessions } = parts;

  const router = new Router();

  router.get('/', refusalsAsPages, async (ctx) => {
    const { page } = parseOrRefuse(listQuerySchema, ctx.query, 'the query');
    const stored = await context.store.list();
    const pages = Math.max(1, Math.ceil(stored.length / PAGE_SIZE));
    if (page > pages) throw new Refusal(404, `the list ends at page ${pages}`);
    const shown = await Promise.allSettled(
      stored.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE).map(({ id }) => summarise(context, id)),
    );
    // One damaged match must not take the list down; its own page says what is wrong.
    const matches = shown.flatMap((result) => (result.status === 'fulfilled' ? [result.value.summary] : []));
    sendPage(ctx, listPage({ matches, page, pages, total: stored.length }));
  });

  router.get('/match/:id', refusalsAsPages, sessions.resume, async (ctx) => {
    const { summary, manifest } = await summarise(context, ctx.params.id);
    const isHarness = await context.isHarness(ctx);
    if (!manifest || !(isHarness || (await access.isPublic(manifest)))) return sendPage(ctx, scoreboardPage(summary));

    const directory = MatchDirectory.of(context.dataDirectory, manifest.id);
    const [recap, render] = await Promise.all([recaps.of(directory), mendedRenderState(directory)]);
    const over = summary.scoreboard.done || summary.stopped;
    const unfilmed = isHarness ? 'stills' : render.state === 'failed' ? 'failed' : 'pending';
    const pictures = over && render.state === 'rendered' ? 'videos' : unfilmed;
    sendPage(ctx, storyPage({ summary, recap, pictures, signedIn: isHarness && sessions.hasCookie(ctx) }));
  });

  router.post('/match/:id/sign-in', refusalsAsPages, formBody, async (ctx) => {
    const { id } = await findManifest(context, ctx.params.id);
    await sessions.signIn(ctx, parseOrRefuse(signInSchema, ctx.request.body, 'the form').token);
    ctx.status = 303;
    ctx.redirect(`/match/${id}`);
  });

  router.post('/sign-out', (ctx) => {
    sessions.signOut(ctx);
    ctx.status = 303;
    ctx.redirect('/');
  });

  return router;
}
