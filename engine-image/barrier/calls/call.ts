import type { Context } from 'koa';
import { LIMITS } from '../../../core/limits.ts';
import type { Logger } from '../../../core/log.ts';
import type { Painter } from '../../../core/match/painter.ts';
import type { Scoreboard } from '../../../core/match/scoreboard.ts';
import { Refusal } from '../../../core/refusal.ts';
import { checkAccess, checkStillSeated, type EndpointName } from '../../../core/seat/access.ts';
import type { SeatClaims } from '../../../core/tokens/match-token.ts';
import type { Match } from '../match.ts';
import type { Suspects } from '../move.ts';
import type { Run } from '../run.ts';

/** One authenticated request to a live match. */
export interface SeatCall {
  ctx: Context;
  claims: SeatClaims;
  endpoint: EndpointName;
  match: Match;
  run: Run;
  paint: Painter;
  suspects: Suspects;
  log: Logger;
}

const KEY_LENGTH = 200;

export function idempotencyKey({ ctx }: SeatCall): string | undefined {
  const key = ctx.get('Idempotency-Key');
  if (key.length > KEY_LENGTH) throw new Refusal(400, `an Idempotency-Key is at most ${KEY_LENGTH} characters`);
  return key || undefined;
}

/** Checked in the queue, since a seat can be lost or handed over while its request waits. */
export function admit({ run, claims, endpoint }: SeatCall, { evenAfterDnf = false } = {}): void {
  const book = run.game.book(claims.seat);
  checkAccess(run.game.manifest, claims, endpoint, book.generations);
  if (!evenAfterDnf) checkStillSeated(book.dnf?.cause, endpoint);
}

function isOver({ done, phase, rank }: Scoreboard, seat: number): boolean {
  return done || phase !== 'Running' || rank.some((row) => row.seat === seat && (row.dnf || !row.alive));
}

export function waitUntil(
  call: SeatCall,
  seconds: number,
  holds: (scoreboard: Scoreboard) => boolean,
): Promise<void> | undefined {
  const { match, claims, ctx } = call;
  return match.published.until(
    (scoreboard) => isOver(scoreboard, claims.seat) || holds(scoreboard),
    Math.min(seconds, LIMITS.waitSeconds),
    ctx.res,
  );
}

export function restartClock({ run, claims }: SeatCall): void {
  if (run.game.book(claims.seat).used.clockRestarts < LIMITS.clockRestartsPerTurn) run.clock.restart(claims.seat);
}
