import { Refusal } from '../../../lib/refusal.ts';
import { parseOrRefuse } from '../../../lib/validation.ts';
import { MATCH_OVER_RESULT } from '../../../match/finished-seat.ts';
import { SEAT_ENDPOINTS } from '../../../seat/endpoints.ts';
import { LIMITS } from '../../../seat/limits.ts';
import { type ActionResult, type Move, type MoveAnswer, refusal } from '../../../seat/move.ts';
import { costOf } from '../action-lists.ts';
import { MoveInProgress } from '../move.ts';
import { parseAction } from '../seat/parse.ts';
import { authorise, idempotencyKey, restartClock, type SeatCall } from './call.ts';
import { recordMove } from './transcript.ts';

function isExit(input: unknown): boolean {
  try {
    return ['end_turn', 'forfeit'].includes(parseAction(input).type);
  } catch {
    return false;
  }
}

/** A seat that has used up its actions for the turn may still send end_turn or forfeit alone. */
function checkAllowance({ run, claims }: SeatCall, { actions }: Move): void {
  const account = run.game.account(claims.seat);
  const leaves = account.pending && actions.length === 1 && isExit(actions[0]);
  if (!leaves && account.used.actions + Math.max(1, costOf(actions)) > LIMITS.actionsPerTurn) {
    throw new Refusal(
      413,
      `a turn has at most ${LIMITS.actionsPerTurn} actions, and nothing of this move was applied; send end_turn alone`,
    );
  }
}

async function playMove(call: SeatCall, move: Move): Promise<MoveAnswer> {
  const { run, claims } = call;
  const { game } = run;
  const { seat } = claims;
  const account = game.account(seat);
  const key = idempotencyKey(call);
  const repeated = account.answers.get(key ?? '');
  authorise(call, { evenAfterDnf: repeated !== undefined });
  if (repeated) return repeated;

  const { turn, over } = game;
  const answer = (turnOpen: boolean, alive: boolean, results: ActionResult[]): MoveAnswer => ({
    turn,
    turnOpen,
    done: over,
    alive,
    ...(account.spec.protocols.defuser.feedbackAfterAction && { results }),
  });
  const alive = account.elimTurn === undefined;
  if (over || !alive)
    return answer(
      false,
      alive,
      move.actions.map(() =>
        over ? MATCH_OVER_RESULT : refusal('eliminated', 'your civilization has been eliminated'),
      ),
    );
  if (move.turn !== undefined && move.turn !== turn)
    throw new Refusal(412, `it is turn ${turn}, not ${move.turn}, so nothing was applied; observe again`, {
      fields: { turn },
    });
  checkAllowance(call, move);

  const view = game.view(seat);
  await view.catchUp();
  const playing = new MoveInProgress(game, run.mode, seat);
  const results: ActionResult[] = [];
  for (const action of move.actions) results.push(await playing.play(action));
  const { world } = view.seatWorld;
  const survives = world.player().alive;
  const given = answer(
    account.pending && !playing.entry.exit && survives && world.livingSeats().length > 1,
    survives,
    results,
  );
  restartClock(call);
  await recordMove(call, move.actions, results, given);
  await run.commit({ ...playing.entry, ...(key && { repeat: { key, answer: given } }) });
  return given;
}

export async function move(call: SeatCall): Promise<void> {
  const sent = parseOrRefuse(SEAT_ENDPOINTS.move.body, call.ctx.request.body, 'the move');
  call.ctx.body = await call.run.write(() => playMove(call, sent));
}
