import { createHash, type KeyObject } from 'node:crypto';
import { Router } from '@koa/router';
import Koa, { type Context } from 'koa';
import * as z from 'zod';
import { answerErrors } from '../../lib/http-errors.ts';
import { jsonBody } from '../../lib/json-body.ts';
import type { Logger } from '../../lib/log.ts';
import { METRICS_PATH, metricsEndpoint } from '../../lib/metrics/endpoint.ts';
import { Refusal } from '../../lib/refusal.ts';
import { parseOrRefuse } from '../../lib/validation.ts';
import { seatClaimsFor } from '../../match/access.ts';
import { barrierDown } from '../../match/barrier-client.ts';
import { serveFinishedSeat } from '../../match/finished-seat.ts';
import type { Scoreboard } from '../../match/scoreboard.ts';
import { paint } from '../../render/lazy-painter.ts';
import { type EndpointName, SEAT_ENDPOINTS } from '../../seat/endpoints.ts';
import { agentManual } from '../../seat/manual/index.ts';
import { SeatLimits } from '../../seat/request-limits.ts';
import { ROLES, SEAT_COUNT } from '../../seat/seats.ts';
import { type MatchTokenVerifier, matchTokenVerifier, type SeatClaims } from '../../seat/token.ts';
import { SEAT_CALLS } from './calls/index.ts';
import type { MatchHost } from './match.ts';
import { barrierMetrics } from './metrics.ts';

const statusQuery = z.object({
  wait: z.coerce.number().min(0).max(600).default(0),
  until: z.enum(['started', 'done', 'change']).default('change'),
});
const pauseBody = z.object({ paused: z.boolean() });
const handoverBody = z.object({
  seat: z
    .int()
    .min(0)
    .max(SEAT_COUNT - 1),
  role: z.enum(ROLES),
  generation: z.int().min(0),
});
const deadlineBody = z.object({ seat: handoverBody.shape.seat, action: z.enum(['expire', 'restart']) });

/** The clocks tick all the time, so they are left out of what counts as a change. */
const tagOf = (scoreboard: Scoreboard): string =>
  `"${createHash('sha1').update(JSON.stringify(scoreboard)).digest('base64url')}"`;

function statusRoutes(router: Router, match: MatchHost): void {
  router.get('/healthz', (ctx) => {
    ctx.body = { status: 'ok' };
  });
  router.get('/status', async (ctx) => {
    const { wait, until } = parseOrRefuse(statusQuery, ctx.query, 'the query');
    const holds = {
      started: ({ phase, done }: Scoreboard) => done || phase === 'Running',
      done: ({ done }: Scoreboard) => done,
      change: (scoreboard: Scoreboard) => tagOf(scoreboard) !== ctx.get('If-None-Match'),
    };
    await match.published.until(holds[until], wait, ctx.res);
    ctx.etag = tagOf(match.published.value);
    ctx.body = match.status();
  });
  router.get('/bench/help/agent', (ctx) => {
    ctx.type = 'text/markdown';
    ctx.body = agentManual();
  });
}

function controlRoutes(router: Router, match: MatchHost, verify: MatchTokenVerifier): void {
  const checkToken = async (ctx: Context): Promise<void> => {
    const claims = await verify(ctx.get('Authorization'));
    if (claims.role !== 'control' || claims.match !== match.published.value.match)
      throw new Refusal(403, "this needs the match's control token");
  };
  const control =
    (
      entryOf: (
        body: unknown,
      ) => { type: 'pause'; paused: boolean } | ({ type: 'handover' } & z.output<typeof handoverBody>),
    ) =>
    async (ctx: Context) => {
      await checkToken(ctx);
      const entry = entryOf(await jsonBody(ctx));
      const { run } = match;
      if (!run && !match.published.value.done) throw barrierDown();
      await run?.write(async () => {
        const { game } = run;
        const changes =
          entry.type === 'pause'
            ? entry.paused !== game.paused
            : entry.generation > (game.account(entry.seat).generations[entry.role] ?? 0);
        if (changes && !game.over) await run.commit(entry);
      });
      ctx.body = match.status();
    };
  router.post('/control/heartbeat', async (ctx) => {
    await checkToken(ctx);
    match.run?.clock.heartbeat();
    ctx.body = {};
  });
  router.post('/control/deadline', async (ctx) => {
    await checkToken(ctx);
    const { seat, action } = parseOrRefuse(deadlineBody, await jsonBody(ctx), 'the body');
    match.run?.clock[action](seat);
    ctx.body = {};
  });
  router.post('/control/withdraw', async (ctx) => {
    await checkToken(ctx);
    const { seat } = parseOrRefuse(handoverBody.pick({ seat: true }), await jsonBody(ctx), 'the body');
    const { run } = match;
    if (!run) throw barrierDown();
    await run.write(async () => {
      const { anchor, dnf } = run.game.account(seat);
      if (!run.game.over && !anchor && !dnf) await run.takeSeat(seat, 'withdrawn');
    });
    ctx.body = {};
  });
  router.put(
    '/control/pause',
    control((body) => ({ type: 'pause', ...parseOrRefuse(pauseBody, body, 'the body') })),
  );
  router.post(
    '/control/handover',
    control((body) => ({ type: 'handover', ...parseOrRefuse(handoverBody, body, 'the body') })),
  );
}

function seatRoutes(router: Router, match: MatchHost, verify: MatchTokenVerifier, log: Logger): void {
  const limits = new SeatLimits();

  const answer = async (ctx: Context, claims: SeatClaims, endpoint: EndpointName): Promise<void> => {
    // The body is read before the queue is joined, so a slow sender holds up nobody.
    if (ctx.method === 'POST') await jsonBody(ctx);
    try {
      const { run } = match;
      if (!run) throw barrierDown();
      await SEAT_CALLS[endpoint]({ ctx, claims, endpoint, match, run, paint, log });
    } catch (error) {
      if (!(error instanceof Refusal && error.status === 503 && match.published.value.done)) throw error;
      await serveFinishedSeat(ctx, { directory: match.directory, claims, endpoint, paint });
    }
  };

  const serve = async (ctx: Context, endpoint: EndpointName): Promise<void> => {
    const id = match.published.value.match;
    const claims = seatClaimsFor(id, await verify(ctx.get('Authorization')));
    if ((ctx.params.id ?? id) !== id) throw new Refusal(403, 'this token is for another match');
    await limits.within(claims, ctx.query, () => answer(ctx, claims, endpoint));
  };

  for (const [endpoint, { method, path }] of Object.entries(SEAT_ENDPOINTS)) {
    router.register([`/${path}`, `/bench/matches/:id/${path}`], [method], (ctx) =>
      serve(ctx, endpoint as EndpointName),
    );
  }
}

export function barrierApp(match: MatchHost, publicKey: KeyObject, log: Logger): Koa {
  const router = new Router();
  const verify = matchTokenVerifier(publicKey);
  const metrics = metricsEndpoint(() => barrierMetrics(match));
  router.get(METRICS_PATH, metrics.scrape);
  statusRoutes(router, match);
  controlRoutes(router, match, verify);
  seatRoutes(router, match, verify, log);
  const app = new Koa();
  app.use(metrics.countRequests).use(answerErrors(log)).use(router.routes());
  app.silent = true;
  return app;
}
