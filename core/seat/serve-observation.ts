import type { Context } from 'koa';
import type * as z from 'zod';
import type { Painter } from '../match/painter.ts';
import type { MapView } from '../match/views.ts';
import type { SEAT_ENDPOINTS } from './endpoints.ts';
import type { Observation } from './observation.ts';
import { observationText } from './text/index.ts';

export type ObserveQuery = z.output<typeof SEAT_ENDPOINTS.observe.query>;

/** Answers in the format asked for. `view` is called for a picture only. */
export async function serveObservation(
  ctx: Context,
  query: ObserveQuery,
  observation: Observation,
  picture: { view(): Promise<MapView>; paint: Painter },
): Promise<void> {
  const { format, detail, width, height } = query;
  if (format === 'png') {
    const { seat, turn, year } = observation;
    ctx.body = await picture.paint(await picture.view(), { seat, turn, year, width, height });
    ctx.type = 'png';
  } else if (format === 'text') {
    ctx.type = 'text';
    ctx.body = observationText(observation, { detail });
  } else {
    ctx.body = observation;
  }
}
