import type { Painter } from '../match/painter.ts';
import { dateText } from '../match/recap/wording.ts';
import { Sight } from '../match/views.ts';
import { wrapX } from '../seat/directions.ts';
import { MARGIN, type PictureFrame, pictureFrame } from '../seat/picture-frame.ts';
import { SEATS } from '../seat/seats.ts';
import { MapPainter } from './map-painter.ts';
import { Raster } from './raster.ts';
import { emblem, NIGHT, text } from './sprites.ts';

/** Lines between the tiles, and their coordinates on all four edges. */
function paintGrid(picture: Raster, { origin, first, columns, rows, tile, mapWidth }: PictureFrame): void {
  const [width, height] = [columns * tile, rows * tile];
  const step = [1, 2, 5, 10].find((tiles) => tiles * tile >= 20) ?? 20;
  const number = (value: number): Raster => text(String(value), { size: 12, bold: true });
  for (let column = 0; column < columns; column++) {
    const [x, left] = [wrapX(first.x + column, mapWidth), origin.x + column * tile];
    if (tile >= 8) picture.fill({ x: left, y: origin.y, width: 1, height }, NIGHT, 0.25);
    if (x % step !== 0) continue;
    for (const y of [origin.y - 9, origin.y + height + 9]) picture.stampCentred(number(x), left + tile / 2, y);
  }
  for (let row = 0; row < rows; row++) {
    const [y, top] = [first.y + row, origin.y + row * tile];
    if (tile >= 8) picture.fill({ x: origin.x, y: top, width, height: 1 }, NIGHT, 0.25);
    if (y % step !== 0) continue;
    const gap = MARGIN.side / 2;
    for (const x of [origin.x - gap, origin.x + width + gap]) picture.stampCentred(number(y), x, top + tile / 2);
  }
}

/** The turn, then a key to the seats' emblems. */
function paintTitle(picture: Raster, title: string, own: number | null): void {
  const heading = text(title, { size: 13, bold: true });
  picture.stamp(heading, 6, 2);
  let x = heading.width + 22;
  for (const seat of SEATS) {
    const name = text(seat === own ? `you (${seat})` : `seat ${seat}`, { size: 12 });
    picture.stamp(emblem(seat, 16), x, 3);
    picture.stamp(name, x + 18, 3);
    x += name.width + 28;
  }
}

/** A still of one view, cropped to what it knows, for a model that reads pictures. */
export const paintPng: Painter = (view, { seat, turn, year, width, height }) => {
  const picture = new Raster({ width, height });
  const frame = pictureFrame(view, (x, y) => view.sight[y * view.width + x] !== Sight.unknown, picture);
  picture.pixels.fill(NIGHT);
  new MapPainter(picture, frame).paint(view, { idsOf: seat, underlay: () => paintGrid(picture, frame) });
  paintTitle(picture, dateText({ turn, year }), seat);
  return picture.png();
};
