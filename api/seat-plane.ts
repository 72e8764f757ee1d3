import { createPublicKey } from 'node:crypto';
import { Router } from '@koa/router';
import type { Context } from 'koa';
import { barrierDown } from '../core/match/barrier-client.ts';
import { MatchDirectory } from '../core/match/directory.ts';
import { serveFinishedSeat } from '../core/match/finished-seat.ts';
import { SeatLimits } from '../core/rate-limit.ts';
import { Refusal } from '../core/refusal.ts';
import { type EndpointName, seatClaimsFor } from '../core/seat/access.ts';
import { SEAT_ENDPOINTS } from '../core/seat/endpoints.ts';
import { matchTokenVerifier, type SeatClaims } from '../core/tokens/match-token.ts';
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
      await limits.admit(claims, ctx.query, () => answer(ctx, claims, name as EndpointName));
    });
  }
  return router;
}
