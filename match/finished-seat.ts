import type { Context } from 'koa';
import { jsonBody } from '../lib/json-body.ts';
import { Refusal } from '../lib/refusal.ts';
import { parseOrRefuse } from '../lib/validation.ts';
import { type EndpointName, SEAT_ENDPOINTS } from '../seat/endpoints.ts';
import { type MoveAnswer, moveSchema, refusal } from '../seat/move.ts';
import type { TeamChannel } from '../seat/team.ts';
import type { SeatClaims } from '../seat/token.ts';
import { checkAccess, checkStillSeated, describeRole } from './access.ts';
import type { MatchDirectory } from './directory.ts';
import type { Painter } from './painter.ts';
import { serveObservation } from './serve-observation.ts';

interface FinishedCall {
  directory: MatchDirectory;
  claims: SeatClaims;
  endpoint: EndpointName;
  paint: Painter;
}

const MATCH_OVER = 'the match is over';
export const MATCH_OVER_RESULT = refusal('match_over', MATCH_OVER);

/** Answers any seat call of a match that is done, from its directory. */
export async function serveFinishedSeat(
  ctx: Context,
  { directory, claims, endpoint, paint }: FinishedCall,
): Promise<void> {
  const { seat, role } = claims;
  const scoreboard = await directory.scoreboard();
  const manifest = scoreboard?.phase === 'Finished' && (await directory.manifest());
  if (!manifest) throw new Refusal(410, 'the match failed and cannot go on; its harness can resume it as a new one');
  const [observation, closings] = await Promise.all([directory.lastObservation(seat), directory.closings()]);
  const row = scoreboard.rank.find((candidate) => candidate.seat === seat);
  const closing = closings[seat];
  if (!row || !closing) throw new Refusal(403, `there is no seat ${seat}`);
  checkAccess(manifest, claims, endpoint, closing.generations);
  const repeated = endpoint === 'move' && new Map(closing.answers).get(ctx.get('Idempotency-Key'));
  if (!repeated) checkStillSeated(row.dnfCause, endpoint);
  const { turn, alive } = observation;

  switch (endpoint) {
    case 'observe': {
      const view = async () => {
        const views = await directory.views(turn + 1);
        const own = views.seats[seat];
        if (!own) throw new Refusal(410, 'the match kept no picture of this seat');
        return own;
      };
      return serveObservation(ctx, parseOrRefuse(SEAT_ENDPOINTS.observe.query, ctx.query, 'the query'), observation, {
        view,
        paint,
      });
    }
    case 'move': {
      const { actions } = parseOrRefuse(moveSchema, await jsonBody(ctx), 'the move');
      const results = actions.map(() => MATCH_OVER_RESULT);
      const { feedbackAfterAction } = describeRole(manifest, claims, undefined).protocol;
      ctx.body =
        repeated ||
        ({ turn, turnOpen: false, done: true, alive, ...(feedbackAfterAction && { results }) } satisfies MoveAnswer);
      return;
    }
    case 'readMessages':
    case 'sendMessage': {
      const { after } = parseOrRefuse(SEAT_ENDPOINTS.readMessages.query, ctx.query, 'the query');
      ctx.body = {
        turn,
        done: true,
        yourMove: false,
        messages: closing.messages.filter(({ id }) => id > after),
      } satisfies TeamChannel;
      return;
    }
    case 'role':
      ctx.body = describeRole(manifest, claims, row.reported?.[role]);
      return;
    case 'report':
      ctx.body = { ok: false };
      return;
    default:
      throw new Refusal(410, `${MATCH_OVER}; only observe still answers`);
  }
}
