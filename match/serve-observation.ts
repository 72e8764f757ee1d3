import type { Context } from 'koa';
import type * as z from 'zod';
import type { SEAT_ENDPOINTS } from '../seat/endpoints.ts';
import type { Observation } from '../seat/observation.ts';
import { changesText, type Shown } from '../seat/text/changes.ts';
import type { Painter } from './painter.ts';
import type { MapView } from './views.ts';

export type ObserveQuery = z.output<typeof SEAT_ENDPOINTS.observe.query>;

const TURNS_KEPT = 3;

/** The last text observation that a seat got in each of its latest turns. A restart forgets them. */
export class TextsServed {
  private kept: Shown[] = [];

  /** Never one of the present turn, so that a repeated request gets the same answer. */
  of(turn: number | undefined, now: Shown): Shown | undefined {
    const earlier = this.kept.find(({ observation }) => observation.turn === turn && turn < now.observation.turn);
    return earlier?.options?.detail === now.options?.detail ? earlier : undefined;
  }

  add(shown: Shown): void {
    const others = this.kept.filter(({ observation }) => observation.turn !== shown.observation.turn);
    this.kept = [...others, shown].slice(-TURNS_KEPT);
  }
}

/** Answers in the format asked for. `view` is called for a picture only. */
export async function serveObservation(
  ctx: Context,
  query: ObserveQuery,
  observation: Observation,
  picture: { view(): Promise<MapView>; paint: Painter },
  texts?: TextsServed,
): Promise<void> {
  const { format, detail, since, width, height } = query;
  if (format === 'png') {
    const { seat, turn, year } = observation;
    ctx.body = await picture.paint(await picture.view(), { seat, turn, year, width, height });
    ctx.type = 'png';
  } else if (format === 'text') {
    ctx.type = 'text';
    const shown = { observation, options: { detail } };
    ctx.body = changesText(texts?.of(since, shown), shown);
    texts?.add(shown);
  } else {
    ctx.body = observation;
  }
}
