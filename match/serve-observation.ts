import type { Context } from 'koa';
import type * as z from 'zod';
import type { SEAT_ENDPOINTS } from '../seat/endpoints.ts';
import type { Observation } from '../seat/observation.ts';
import { observationText } from '../seat/text/index.ts';
import type { Painter } from './painter.ts';
import type { MapView } from './views.ts';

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
