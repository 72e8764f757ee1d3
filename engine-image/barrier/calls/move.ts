import { LIMITS } from '../../../core/limits.ts';
import { MATCH_OVER } from '../../../core/match/finished-seat.ts';
import { Refusal } from '../../../core/refusal.ts';
import { SEAT_ENDPOINTS } from '../../../core/seat/endpoints.ts';
import type { ActionResult, Move, MoveAnswer } from '../../../core/seat/move.ts';
import { parseOrRefuse } from '../../../core/validation.ts';
import { MoveInProgress } from '../move.ts';
import { parseAction } from '../seat/parse.ts';

import { admit, idempotencyKey, restartClock, type SeatCall } from './call.ts';

function isExit(input: unknown): boolean {
  try {
    return ['end_turn', 'forfeit'].includes(parseAction(input).type);
  } catch {
    return false;
  }
}

/** Past its limit a seat can still leave the turn, and do nothing else. */
function checkAllowance({ run, claims }: SeatCall, { actions }: Move): void {
  const book = run.game.book(claims.seat);
  const leaves = book.pending && actions.length === 1 && isExit(actions[0]);
  if (!leaves && book.used.actions + Math.max(1, actions.length) > LIMITS.actionsPerTurn) {
    throw new Refusal(
      413,
      `a turn has at most ${LIMITS.actionsPerTurn} actions, and nothing of this move was applied; send end_turn alone`,
    );
  }
}

async function playMove(call: SeatCall, move: Move): Promise<MoveAnswer> {
  const { run, claims, suspects, log } = call;
  const { game } = run;
  const { seat } = claims;
  const book = game.book(seat);
  const key = idempotencyKey(call);
  const repeated = book.answers.get(key ?? '');
  admit(call, { evenAfterDnf: repeated !== undefined });
  if (repeated) return repeated;

  const { turn, over } = game;
  const answer = (turnOpen: boolean, alive: boolean, results: ActionResult[]): MoveAnswer => ({
    turn,
    turnOpen,
    done: over,
    alive,
    ...(book.order.protocols.defuser.feedbackAfterAction && { results }),
  });
  const alive = book.elimTurn === undefined;
  if (over || !alive)
    return answer(
      false,
      alive,
      move.actions.map(() => ({ ok: false, error: over ? MATCH_OVER : 'your civilization has been eliminated' })),
    );
  if (move.turn !== undefined && move.turn !== turn)
    throw new Refusal(412, `it is turn ${turn}, not ${move.turn}, so nothing was applied; observe again`, {
      fields: { turn },
    });
  checkAllowance(call, move);

  const view = game.view(seat);
  await view.catchUp();
  const playing = new MoveInProgress(game, seat);
  const results: ActionResult[] = [];
  for (const action of move.actions) results.push(await playing.play(action, suspects, log));
  const { world } = view.knowledge;
  const survives = world.player().alive;
  const given = answer(
    book.pending && !playing.entry.exit && survives && world.livingSeats().length > 1,
    survives,
    results,
  );
  restartClock(call);
  await run.commit({ ...playing.entry, ...(key && { repeat: { key, answer: given } }) });
  return given;
}

export async function move(call: SeatCall): Promise<void> {
  const sent = parseOrRefuse(SEAT_ENDPOINTS.move.body, call.ctx.request.body, 'the move');
  call.ctx.body = await call.run.write(() => playMove(call, sent));
}
