import type { MapView } from '../match/views.ts';
import type { Size } from '../seat/picture-frame.ts';
import { MapPainter } from './map-painter.ts';
import { colour, Raster } from './raster.ts';
import { emblem, INK, NIGHT, text } from './sprites.ts';
import { wholeMap } from './whole-map.ts';

const SIZE = { width: 944, height: 688 };
const HEADER = { x: 0, y: 0, width: SIZE.width, height: 56 };

/** The frames of one seat's video. It is handed that seat's view and two captions, and so can show nothing else. */
export class SeatScene {
  readonly raster = new Raster(SIZE);
  private readonly seat: number;
  private readonly map: MapPainter;

  constructor(seat: number, map: Size) {
    this.seat = seat;
    const below = { x: 4, y: HEADER.height + 4, width: SIZE.width - 8, height: SIZE.height - HEADER.height - 8 };
    this.map = new MapPainter(this.raster, wholeMap(map, below));
  }

  paint(view: MapView, name: string, date: string): void {
    const { raster } = this;
    raster.pixels.fill(NIGHT);
    this.map.paint(view);
    raster.fill(HEADER, colour(INK.panel));
    raster.stampCentred(emblem(this.seat, 38), 30, 28);
    raster.stamp(text(name, { size: 28, bold: true, maxWidth: 560 }), 58, 10);
    raster.stampLeftOf(text(date, { size: 26, colour: INK.dim }), SIZE.width - 16, 12);
  }
}
