import type { HistoryEntry, Moment, Recap } from '../match/recap/format.ts';
import { FRAMES_PER_SECOND } from '../match/recap/media.ts';
import type { WorldEvent } from '../match/turn-record.ts';
import type { MapView } from '../match/views.ts';
import type { Size } from '../seat/picture-frame.ts';
import { seatColour } from '../seat/seats.ts';
import { MapPainter } from './map-painter.ts';
import { Panel } from './panel.ts';
import { colour, Raster } from './raster.ts';
import { emblem, INK, NIGHT, text } from './sprites.ts';
import { wholeMap } from './whole-map.ts';

const SIZE = { width: 1920, height: 1080 };
const MAP = { x: 0, y: 0, width: 1560, height: SIZE.height };
const PANEL = { x: MAP.width, y: 0, width: SIZE.width - MAP.width, height: SIZE.height };
/** Long enough to read, in frames. */
const CAPTION = { leastWeight: 50, frames: 2 * FRAMES_PER_SECOND, lines: 2, height: 54 };

/** The frames of the omniscient replay. */
export class WorldScene {
  readonly raster = new Raster(SIZE);
  private readonly map: MapPainter;
  private readonly panel: Panel;
  private readonly keyMoments: Moment[];

  constructor(recap: Recap, map: Size) {
    this.map = new MapPainter(this.raster, wholeMap(map, MAP));
    this.panel = new Panel(this.raster, PANEL, recap);
    this.keyMoments = recap.moments.filter(({ weight }) => weight >= CAPTION.leastWeight);
  }

  paint(view: MapView, entry: HistoryEntry, events: readonly WorldEvent[]): void {
    const battles = events.flatMap((event) =>
      event.kind === 'combat' || (event.kind === 'city_captured' && !event.peaceful) ? [event] : [],
    );
    this.raster.pixels.fill(NIGHT);
    this.map.paint(view, { battles });
    this.panel.paint(entry);
    const captions = this.keyMoments
      .filter(({ shownOn }) => shownOn <= entry.turn && entry.turn < shownOn + CAPTION.frames)
      .sort((a, b) => b.weight - a.weight || b.shownOn - a.shownOn)
      .slice(0, CAPTION.lines)
      .sort((a, b) => b.shownOn - a.shownOn);
    for (const [line, moment] of captions.entries()) this.paintCaption(moment, line);
  }

  private paintCaption({ seat, turn, text: words }: Moment, line: number): void {
    const { raster } = this;
    const date = text(`Turn ${turn}`, { size: 20, colour: INK.dim });
    const caption = text(words, { size: 27, bold: true, maxWidth: MAP.width - 280 });
    const { height } = CAPTION;
    const [x, y] = [32, MAP.height - 36 - height - line * (height + 8)];
    raster.fill({ x, y, width: caption.width + date.width + 104, height }, NIGHT, 0.9);
    raster.fill({ x, y, width: 6, height }, colour(seatColour(seat)));
    raster.stampCentred(emblem(seat, 32), x + 35, y + height / 2);
    raster.stamp(caption, x + 62, y + 10);
    raster.stamp(date, x + caption.width + 82, y + 17);
  }
}
