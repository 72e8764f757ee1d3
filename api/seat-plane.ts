import { createPublicKey } from 'node:crypto';
import { Router } from '@koa/router';
import type { Context } from 'koa';
import { Refusal } from '../lib/refusal.ts';
import { seatClaimsFor } from '../match/access.ts';
import { barrierDown } from '../match/barrier-client.ts';
import { MatchDirectory } from '../match/directory.ts';
import { serveFinishedSeat } from '../match/finished-seat.ts';
import { type EndpointName, SEAT_ENDPOINTS } from '../seat/endpoints.ts';
import { SeatLimits } from '../seat/request-limits.ts';
import { matchTokenVerifier, type SeatClaims } from '../seat/token.ts';
import type { ApiContext } from './context.ts';
import { forward } from './forward.ts';

/** Sends each seat call to the barrier of the match that its token names, which decides what the seat may do. */
export function seatRoutes(context: ApiContext): Router {
  const verify = matchTokenVerifier(createPublicKey(context.keys.match));
  const limits = new SeatLimits();

  async function identify(ctx: Context): Promise<SeatClaims> {
    const claims = await verify(ctx.get('authorization'));
    return seatClaimsFor(ctx.params.id ?? claims.match, claims);
  }

  async function findLive(id: string): Promise<string | undefined> {
    const handle = await context.runtime.find(id);
    if (!handle) throw new Refusal(410, 'the match was deleted; stop playing');
    return handle.scoreboard.done ? undefined : handle.barrierUrl;
  }

  async function answer(ctx: Context, claims: SeatClaims, endpoint: EndpointName): Promise<void> {
    const barrierUrl = await findLive(claims.match);
    if (barrierUrl && (await forward(ctx, barrierUrl))) return;

    // A barrier also goes away because its match has just ended, or been deleted.
    const directory = MatchDirectory.of(context.dataDirectory, claims.match);
    if (barrierUrl) await findLive(claims.match);
    const isBodySpent = barrierUrl && ctx.method === 'POST';
    if (isBodySpent || !(await directory.scoreboard())?.done) throw barrierDown();
    await serveFinishedSeat(ctx, { directory, claims, endpoint, paint: context.paint });
  }

  const router = new Router();
  for (const [name, { method, path }] of Object.entries(SEAT_ENDPOINTS)) {
    router.register([`/${path}`, `/bench/matches/:id/${path}`], [method], async (ctx) => {
      const claims = await identify(ctx);
      await limits.within(claims, ctx.query, () => answer(ctx, claims, name as EndpointName));
    });
  }
  return router;
}
