import type { Context } from 'koa';
import type { Logger } from '../../../lib/log.ts';
import { Refusal } from '../../../lib/refusal.ts';
import { checkAccess, checkStillSeated } from '../../../match/access.ts';
import type { Painter } from '../../../match/painter.ts';
import type { Scoreboard } from '../../../match/scoreboard.ts';
import type { EndpointName } from '../../../seat/endpoints.ts';
import { LIMITS } from '../../../seat/limits.ts';
import type { SeatClaims } from '../../../seat/token.ts';
import type { MatchHost } from '../match.ts';
import type { Run } from '../run.ts';

/** One authenticated request to a live match. */
export interface SeatCall {
  ctx: Context;
  claims: SeatClaims;
  endpoint: EndpointName;
  match: MatchHost;
  run: Run;
  paint: Painter;
  log: Logger;
}

const KEY_LENGTH = 200;

export function idempotencyKey({ ctx }: SeatCall): string | undefined {
  const key = ctx.get('Idempotency-Key');
  if (key.length > KEY_LENGTH) throw new Refusal(400, `an Idempotency-Key is at most ${KEY_LENGTH} characters`);
  return key || undefined;
}

/** Checked in the queue, since a seat can be lost or handed over while its request waits. */
export function authorise({ run, claims, endpoint }: SeatCall, { evenAfterDnf = false } = {}): void {
  const account = run.game.account(claims.seat);
  checkAccess(run.game.manifest, claims, endpoint, account.generations);
  if (!evenAfterDnf) checkStillSeated(account.dnf?.cause, endpoint);
}

function isOver({ run, claims }: SeatCall, { done, phase }: Scoreboard): boolean {
  const { dnf, elimTurn } = run.game.account(claims.seat);
  return done || phase !== 'Running' || dnf !== undefined || elimTurn !== undefined;
}

/** Holds a request until `holds`, or until its seat is over. */
export function waitUntil(
  call: SeatCall,
  seconds: number,
  holds: (scoreboard: Scoreboard) => boolean,
): Promise<void> | undefined {
  const { match, ctx } = call;
  return match.published.until(
    (scoreboard) => isOver(call, scoreboard) || holds(scoreboard),
    Math.min(seconds, LIMITS.waitSeconds),
    ctx.res,
  );
}

export function restartClock({ run, claims }: SeatCall): void {
  if (run.game.account(claims.seat).used.clockRestarts < LIMITS.clockRestartsPerTurn) run.clock.restart(claims.seat);
}
