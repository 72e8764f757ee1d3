import type { Context } from 'koa';
import type * as z from 'zod';
import { LIMITS } from '../../core/limits.ts';
import type { Logger } from '../../core/log.ts';
import { MATCH_OVER } from '../../core/match/finished-seat.ts';
import type { Painter } from '../../core/match/painter.ts';
import type { Scoreboard } from '../../core/match/scoreboard.ts';
import { Refusal } from '../../core/refusal.ts';
import { checkAccess, checkStillSeated, describeRole, type EndpointName } from '../../core/seat/access.ts';
import { SEAT_ENDPOINTS } from '../../core/seat/endpoints.ts';
import type { ActionResult, Move, MoveAnswer } from '../../core/seat/move.ts';
import { serveObservation } from '../../core/seat/serve-observation.ts';
import type { TeamChannel } from '../../core/seat/team.ts';
import { cityText, mapWindowText, pathText, rulesText } from '../../core/seat/text/index.ts';
import { playerName } from '../../core/seats.ts';
import type { SeatClaims } from '../../core/tokens/match-token.ts';
import { parseOrRefuse } from '../../core/validation.ts';
import type { Match } from './match.ts';
import { MoveInProgress, type Suspects } from './move.ts';
import { appendTranscript, storePlayer } from './reports.ts';
import type { Run } from './run.ts';
import { Illegal, type Knowledge } from './seat/desk.ts';
import { lookUpCity, lookUpMap, lookUpPath } from './seat/lookups.ts';
import { mapView } from './seat/observe/view.ts';
import { parseAction } from './seat/parse.ts';
import { lookUpRules } from './seat/rulebook.ts';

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

function idempotencyKey({ ctx }: SeatCall): string | undefined {
  const key = ctx.get('Idempotency-Key');
  if (key.length > KEY_LENGTH) throw new Refusal(400, `an Idempotency-Key is at most ${KEY_LENGTH} characters`);
  return key || undefined;
}

/** Checked in the queue, since a seat can be lost or handed over while its request waits. */
function admit({ run, claims, endpoint }: SeatCall, { evenAfterDnf = false } = {}): void {
  const book = run.game.book(claims.seat);
  checkAccess(run.game.manifest, claims, endpoint, book.generations);
  if (!evenAfterDnf) checkStillSeated(book.dnf?.cause, endpoint);
}

function isOver({ done, phase, rank }: Scoreboard, seat: number): boolean {
  return done || phase !== 'Running' || rank.some((row) => row.seat === seat && (row.dnf || !row.alive));
}

function waitUntil(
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

/** Answers from the seat's mirror, brought up to date. */
function readMirror<Result>(call: SeatCall, answer: (knowledge: Knowledge) => Result): Promise<Result> {
  return call.run.read(async () => {
    admit(call);
    const view = call.run.game.view(call.claims.seat);
    await view.catchUp();
    try {
      return answer(view.knowledge);
    } catch (error) {
      throw error instanceof Illegal ? new Refusal(400, error.message) : error;
    }
  });
}

async function observe(call: SeatCall): Promise<void> {
  const { ctx, claims, run, paint } = call;
  const { seat } = claims;
  const query = parseOrRefuse(SEAT_ENDPOINTS.observe.query, ctx.query, 'the query');
  checkAccess(run.game.manifest, claims, 'observe', run.game.book(seat).generations);
  await waitUntil(call, query.wait, ({ seatsPending }) => seatsPending.includes(playerName(seat)));
  const observation = await readMirror(call, () =>
    run.game.view(seat).observation(Math.ceil(run.clock.secondsLeft(seat))),
  );
  await serveObservation(ctx, query, observation, {
    paint,
    view: () => readMirror(call, (knowledge) => structuredClone(mapView(knowledge))),
  });
}

function lookUp<Query extends { format: 'json' | 'text' }, Answer>(
  schema: z.ZodType<Query>,
  find: (knowledge: Knowledge, query: Query) => Answer,
  asText: (answer: Answer) => string,
) {
  return async (call: SeatCall): Promise<void> => {
    const query = parseOrRefuse(schema, call.ctx.query, 'the query');
    const answer = await readMirror(call, (knowledge) => find(knowledge, query));
    call.ctx.type = query.format;
    call.ctx.body = query.format === 'text' ? asText(answer) : answer;
  };
}

function restartClock({ run, claims }: SeatCall): void {
  if (run.game.book(claims.seat).used.clockRestarts < LIMITS.clockRestartsPerTurn) run.clock.restart(claims.seat);
}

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

function channel({ run, claims }: SeatCall, after: number): TeamChannel {
  const { game } = run;
  const { team, elimTurn, pending } = game.book(claims.seat);
  const done = game.over || elimTurn !== undefined;
  return {
    turn: game.turn,
    done,
    yourMove: !done && !team.whyNotWrite(claims.role, game.turn, pending),
    messages: team.messages.filter(({ id }) => id > after),
  };
}

async function readMessages(call: SeatCall): Promise<void> {
  const { ctx, run, claims } = call;
  const { after, wait } = parseOrRefuse(SEAT_ENDPOINTS.readMessages.query, ctx.query, 'the query');
  const { team, generations } = run.game.book(claims.seat);
  const { turn } = call.match.published.value;
  checkAccess(run.game.manifest, claims, 'readMessages', generations);
  await waitUntil(call, wait, (scoreboard) => scoreboard.turn !== turn || (team.messages.at(-1)?.id ?? 0) > after);
  ctx.body = await run.read(() => {
    admit(call);
    return channel(call, after);
  });
}

async function sendMessage(call: SeatCall): Promise<void> {
  const { ctx, run, claims } = call;
  const { seat, role } = claims;
  const { text } = parseOrRefuse(SEAT_ENDPOINTS.sendMessage.body, ctx.request.body, 'the message');
  const key = idempotencyKey(call);
  ctx.body = await run.write(async () => {
    admit(call);
    const { team, pending } = run.game.book(seat);
    const last = team.messages.at(-1)?.id ?? 0;
    if (channel(call, last).done || (key && team.hasKey(role, key))) return channel(call, last);
    const why = team.whyNotWrite(role, run.game.turn, pending);
    if (why) throw new Refusal(412, why);
    restartClock(call);
    await run.commit({ type: 'message', seat, role, text, ...(key && { key }) });
    return channel(call, last);
  });
}

async function report(call: SeatCall): Promise<void> {
  const { ctx, run, claims, match } = call;
  const { seat, role } = claims;
  const { usage, outage, player, transcript } = parseOrRefuse(
    SEAT_ENDPOINTS.report.body,
    ctx.request.body,
    'the report',
  );
  ctx.body = await run.write(async () => {
    admit(call);
    if (run.game.over || run.game.book(seat).used.reports >= LIMITS.reportsPerTurn) return { ok: false };
    if (player) await storePlayer(match.directory, claims, player);
    await run.commit({ type: 'report', seat, role, usage, outage });
    return { ok: !transcript?.length || (await appendTranscript(match.directory, claims, transcript)) };
  });
}

export const SEAT_CALLS: Record<EndpointName, (call: SeatCall) => Promise<void>> = {
  observe,
  async move(call) {
    const move = parseOrRefuse(SEAT_ENDPOINTS.move.body, call.ctx.request.body, 'the move');
    call.ctx.body = await call.run.write(() => playMove(call, move));
  },
  map: lookUp(SEAT_ENDPOINTS.map.query, lookUpMap, mapWindowText),
  city: lookUp(SEAT_ENDPOINTS.city.query, lookUpCity, cityText),
  path: lookUp(SEAT_ENDPOINTS.path.query, lookUpPath, pathText),
  rules: lookUp(SEAT_ENDPOINTS.rules.query, ({ world }, query) => lookUpRules(world.rules, query), rulesText),
  readMessages,
  sendMessage,
  async role(call) {
    const { game } = call.run;
    call.ctx.body = await call.run.read(() => {
      admit(call);
      return describeRole(game.manifest, call.claims, game.book(call.claims.seat).reported[call.claims.role]);
    });
  },
  report,
};
