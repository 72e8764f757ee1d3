import { Router } from '@koa/router';
import { Refusal } from '../../lib/refusal.ts';
import { parseOrRefuse } from '../../lib/validation.ts';
import { MEDIA_FILES } from '../../match/recap/media.ts';
import type { ApiContext } from '../context.ts';
import { ResultsAccess } from './access.ts';
import { RenderWaiter, sendFile } from './files.ts';
import { listRoutes } from './list-routes.ts';
import { pageRoutes } from './page-routes.ts';
import { Recaps } from './recaps.ts';
import { createSessions } from './session.ts';
import { Stills, stillQuerySchema } from './stills.ts';
import { sendTranscript } from './transcripts.ts';

/** A match's recap, media, transcripts and pages. */
export function resultsRoutes(context: ApiContext): Router {
  const access = new ResultsAccess(context);
  const recaps = new Recaps();
  const sessions = createSessions(context);
  const stills = new Stills(context.paint);
  const renders = new RenderWaiter();
  const router = new Router();

  router.get('/bench/matches/:id/recap', sessions.resume, async (ctx) => {
    ctx.body = await recaps.of(await access.open(ctx));
  });

  router.get('/media/:id/:file', sessions.resume, async (ctx) => {
    const directory = await access.open(ctx);
    const name = MEDIA_FILES.find((file) => file === ctx.params.file);
    if (!name) throw new Refusal(404, `a match's media are ${MEDIA_FILES.join(', ')}`);
    // Its world may have come back into play during the wait.
    if (await renders.untilRendered(ctx, directory)) await access.open(ctx);
    await sendFile(ctx, directory.path('media'), name);
  });

  router.get('/bench/matches/:id/transcripts/:file', sessions.resume, async (ctx) => {
    await sendTranscript(ctx, await access.open(ctx));
  });

  // Painting takes the API's own time, so it is never open to the public.
  router.get('/bench/matches/:id/map.png', sessions.resume, async (ctx) => {
    await context.requireHarness(ctx);
    const query = parseOrRefuse(stillQuerySchema, ctx.query, 'the query');
    ctx.body = await stills.of(await access.open(ctx), query);
    ctx.type = 'png';
  });

  router.use(listRoutes(context).routes());
  router.use(pageRoutes(context, access, recaps, sessions).routes());
  return router;
}
