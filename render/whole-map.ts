import type { PictureFrame, Size } from '../seat/picture-frame.ts';
import type { Box } from './raster.ts';

/** The whole map, as large as it fits, in the middle of a box. Every video frames it alike, so that they compare. */
export function wholeMap(map: Size, box: Box): PictureFrame {
  const tile = Math.floor(Math.min(box.width / map.width, box.height / map.height));
  const origin = {
    x: box.x + Math.floor((box.width - map.width * tile) / 2),
    y: box.y + Math.floor((box.height - map.height * tile) / 2),
  };
  return { mapWidth: map.width, first: { x: 0, y: 0 }, columns: map.width, rows: map.height, tile, origin };
}
