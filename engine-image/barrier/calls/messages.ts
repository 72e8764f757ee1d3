import { Refusal } from '../../../lib/refusal.ts';
import { parseOrRefuse } from '../../../lib/validation.ts';
import { checkAccess } from '../../../match/access.ts';
import { SEAT_ENDPOINTS } from '../../../seat/endpoints.ts';
import type { TeamChannel } from '../../../seat/team.ts';
import { authorise, idempotencyKey, restartClock, type SeatCall, waitUntil } from './call.ts';

function channel({ run, claims }: SeatCall, after: number): TeamChannel {
  const { game } = run;
  const { team, elimTurn, pending } = game.account(claims.seat);
  const done = game.over || elimTurn !== undefined;
  return {
    turn: game.turn,
    done,
    yourMove: !done && !team.whyNotWrite(claims.role, game.turn, pending),
    messages: team.messages.filter(({ id }) => id > after),
  };
}

export async function readMessages(call: SeatCall): Promise<void> {
  const { ctx, run, claims } = call;
  const { after, wait } = parseOrRefuse(SEAT_ENDPOINTS.readMessages.query, ctx.query, 'the query');
  const { team, generations } = run.game.account(claims.seat);
  const { turn } = call.match.published.value;
  checkAccess(run.game.manifest, claims, 'readMessages', generations);
  await waitUntil(call, wait, (scoreboard) => scoreboard.turn !== turn || (team.messages.at(-1)?.id ?? 0) > after);
  ctx.body = await run.read(() => {
    authorise(call);
    return channel(call, after);
  });
}

export async function sendMessage(call: SeatCall): Promise<void> {
  const { ctx, run, claims } = call;
  const { seat, role } = claims;
  const { text } = parseOrRefuse(SEAT_ENDPOINTS.sendMessage.body, ctx.request.body, 'the message');
  const key = idempotencyKey(call);
  ctx.body = await run.write(async () => {
    authorise(call);
    const { team, pending } = run.game.account(seat);
    const last = team.messages.at(-1)?.id ?? 0;
    if (channel(call, last).done || (key && team.hasKey(role, key))) return channel(call, last);
    const why = team.whyNotWrite(role, run.game.turn, pending);
    if (why) throw new Refusal(412, why);
    restartClock(call);
    await run.commit({ type: 'message', seat, role, text, ...(key && { key }) });
    return channel(call, last);
  });
}
