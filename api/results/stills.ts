import { LRUCache } from 'lru-cache';
import * as z from 'zod';
import { Refusal } from '../../lib/refusal.ts';
import type { MatchDirectory } from '../../match/directory.ts';
import type { Painter } from '../../match/painter.ts';
import { SEAT_COUNT } from '../../seat/seats.ts';

export const stillQuerySchema = z.object({
  turn: z.coerce.number().int().min(1).optional(),
  seat: z.coerce
    .number()
    .int()
    .min(0)
    .max(SEAT_COUNT - 1)
    .optional(),
});

const SIZES = { world: { width: 1600, height: 900 }, seat: { width: 660, height: 480 } };

/** Pictures of a match that has no videos yet. Everyone who watches a turn shares one painting of it. */
export class Stills {
  private readonly paint: Painter;
  private readonly recent = new LRUCache<string, Buffer>({ max: 64 });

  constructor(paint: Painter) {
    this.paint = paint;
  }

  /** Of the whole world unless a seat is named, and of the latest turn unless another is. */
  async of(directory: MatchDirectory, query: z.output<typeof stillQuerySchema>): Promise<Buffer> {
    const recorded = await directory.recordedTurns();
    const { seat = null, turn = recorded.at(-1) ?? 1 } = query;
    const key = `${directory.root} ${turn} ${seat}`;
    const painted = this.recent.get(key);
    if (painted) return painted;

    const views = recorded.includes(turn) ? await directory.views(turn) : undefined;
    const view = seat === null ? views?.world : views?.seats[seat];
    if (!views || !view)
      throw new Refusal(404, `the match has not reached turn ${turn}; leave turn out for the latest`);
    const png = await this.paint(view, { seat, turn, year: views.year, ...(seat === null ? SIZES.world : SIZES.seat) });
    this.recent.set(key, png);
    return png;
  }
}
