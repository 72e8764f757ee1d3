import type * as z from 'zod';
import { Refusal } from '../../../core/refusal.ts';
import { checkAccess } from '../../../core/seat/access.ts';
import { SEAT_ENDPOINTS } from '../../../core/seat/endpoints.ts';
import { serveObservation } from '../../../core/seat/serve-observation.ts';
import { playerName } from '../../../core/seats.ts';
import { parseOrRefuse } from '../../../core/validation.ts';
import { Illegal, type Knowledge } from '../seat/desk.ts';
import { mapView } from '../seat/observe/view.ts';

import { admit, type SeatCall, waitUntil } from './call.ts';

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

export async function observe(call: SeatCall): Promise<void> {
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

export function lookUp<Query extends { format: 'json' | 'text' }, Answer>(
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
