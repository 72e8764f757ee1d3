import type * as z from 'zod';
import { Refusal } from '../../../lib/refusal.ts';
import { parseOrRefuse } from '../../../lib/validation.ts';
import { checkAccess } from '../../../match/access.ts';
import { serveObservation } from '../../../match/serve-observation.ts';
import { SEAT_ENDPOINTS } from '../../../seat/endpoints.ts';
import { playerName } from '../../../seat/seats.ts';
import { Illegal, type SeatWorld } from '../seat/action-context.ts';
import { mapView } from '../seat/observe/view.ts';
import { authorise, type SeatCall, waitUntil } from './call.ts';

/** Answers from the seat's mirror, brought up to date. */
function readMirror<Result>(call: SeatCall, answer: (seatWorld: SeatWorld) => Result): Promise<Result> {
  return call.run.read(async () => {
    authorise(call);
    const view = call.run.game.view(call.claims.seat);
    await view.catchUp();
    try {
      return answer(view.seatWorld);
    } catch (error) {
      throw error instanceof Illegal ? new Refusal(400, error.message) : error;
    }
  });
}

export async function observe(call: SeatCall): Promise<void> {
  const { ctx, claims, run, paint } = call;
  const { seat } = claims;
  const query = parseOrRefuse(SEAT_ENDPOINTS.observe.query, ctx.query, 'the query');
  checkAccess(run.game.manifest, claims, 'observe', run.game.account(seat).generations);
  await waitUntil(call, query.wait, ({ seatsPending }) => seatsPending.includes(playerName(seat)));
  const observation = await readMirror(call, () =>
    run.game.view(seat).observation(Math.ceil(run.clock.secondsLeft(seat))),
  );
  await serveObservation(
    ctx,
    query,
    observation,
    {
      paint,
      view: () => readMirror(call, (seatWorld) => structuredClone(mapView(seatWorld))),
    },
    run.game.view(seat).texts,
  );
}

export function lookUp<Query extends { format: 'json' | 'text' }, Answer>(
  schema: z.ZodType<Query>,
  find: (seatWorld: SeatWorld, query: Query) => Answer,
  asText: (answer: Answer) => string,
) {
  return async (call: SeatCall): Promise<void> => {
    const query = parseOrRefuse(schema, call.ctx.query, 'the query');
    const answer = await readMirror(call, (seatWorld) => find(seatWorld, query));
    call.ctx.type = query.format;
    call.ctx.body = query.format === 'text' ? asText(answer) : answer;
  };
}
