import { Router, type RouterMiddleware } from '@koa/router';
import type * as z from 'zod';
import { jsonBody } from '../../lib/json-body.ts';
import { VERSION } from '../../lib/package.ts';
import { Refusal } from '../../lib/refusal.ts';
import { parseAsTyped } from '../../lib/spelling.ts';
import { describeIssues, parseOrRefuse } from '../../lib/validation.ts';
import { MatchDirectory, saveName } from '../../match/directory.ts';
import { EndWatch } from '../../match/end-watch.ts';
import { CAPABILITIES } from '../../match/engine.ts';
import { currentScoreboard } from '../../match/stored-scoreboard.ts';
import type { ApiContext } from '../context.ts';
import { findManifest, findMatch, whileConnected } from '../matches.ts';
import { requestToCreate, requestToResume, startMatch } from './create.ts';
import { createSchema, listQuerySchema, resumeBodySchema, statusQuerySchema } from './schemas.ts';

/** The error for a misspelt field gives the right spelling. */
function parseBody<Schema extends z.ZodType>(schema: Schema, body: unknown): z.output<Schema> {
  const parsed = parseAsTyped(schema, body);
  if (parsed.success) return parsed.data;
  throw new Refusal(400, `the request is not valid: ${describeIssues({ issues: parsed.faults })}`);
}

export function harnessRoutes(context: ApiContext): Router {
  const { runtime, log } = context;
  const router = new Router();
  const ends = new EndWatch(runtime);

  const harness: RouterMiddleware = async (ctx, next) => {
    ctx.state.caller = await context.requireHarness(ctx);
    await next();
  };

  router.get('/health', async (ctx) => {
    const matches = (await runtime.list()).length;
    ctx.body = { status: 'ok', matches, capstr: CAPABILITIES, engine: `Freeciv ${context.engine}`, version: VERSION };
  });

  router.get('/bench/scenarios', (ctx) => {
    ctx.body = context.scenarios;
  });

  router.post('/bench/matches', harness, async (ctx) => {
    const body = parseBody(createSchema, await jsonBody(ctx));
    await startMatch(context, ctx, ctx.state.caller, requestToCreate(context, body));
  });

  router.get('/bench/matches', harness, async (ctx) => {
    const { limit, offset } = parseOrRefuse(listQuerySchema, ctx.query, 'the query');
    const all = await runtime.list();
    const end = offset + limit;
    ctx.set('X-Total-Count', String(all.length));
    if (end < all.length) ctx.set('Link', `</bench/matches?limit=${limit}&offset=${end}>; rel="next"`);
    ctx.body = await Promise.all(
      all.slice(offset, end).map(async (handle) => ({
        ...(await currentScoreboard(context.dataDirectory, handle)),
        createdAt: handle.createdAt,
      })),
    );
  });

  router.get('/bench/matches/:id', async (ctx) => {
    const { wait } = parseOrRefuse(statusQuerySchema, ctx.query, 'the query');
    if (wait > 0) await ends.wait((await findMatch(context, ctx.params.id)).id, wait, whileConnected(ctx));
    ctx.body = await currentScoreboard(context.dataDirectory, await findMatch(context, ctx.params.id));
  });

  router.delete('/bench/matches/:id', harness, async (ctx) => {
    const { id } = await findMatch(context, ctx.params.id);
    await runtime.stop(id);
    log.info({ match: id, caller: ctx.state.caller.name }, 'match deleted');
    ctx.body = { match: id, deleted: true };
  });

  for (const [verb, paused] of Object.entries({ pause: true, unpause: false })) {
    router.post(`/bench/matches/:id/${verb}`, harness, async (ctx) => {
      const handle = await findMatch(context, ctx.params.id);
      if (handle.scoreboard.done) throw new Refusal(400, `the match is done, so there is no clock to ${verb}`);
      await runtime.setPaused(handle.id, paused);
      log.info({ match: handle.id, caller: ctx.state.caller.name }, `match ${verb}d`);
      ctx.body = { match: handle.id, paused };
    });
  }

  router.get('/bench/matches/:id/saves', harness, async (ctx) => {
    const { id } = await findManifest(context, ctx.params.id);
    const turns = await MatchDirectory.of(context.dataDirectory, id).resumableTurns();
    ctx.body = { match: id, saves: turns.map((turn) => ({ turn, file: saveName(turn) })) };
  });

  router.post('/bench/matches/:id/resume', harness, async (ctx) => {
    const body = parseBody(resumeBodySchema, await jsonBody(ctx));
    const request = requestToResume(await findManifest(context, ctx.params.id), body);
    await startMatch(context, ctx, ctx.state.caller, request);
  });

  return router;
}
