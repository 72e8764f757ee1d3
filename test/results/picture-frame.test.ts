import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { MARGIN, observationFrame, pictureFrame, tileCentre, tileUnder } from '../../seat/picture-frame.ts';

const map = { width: 78, height: 52 };
const tiles = fc.array(fc.record({ x: fc.nat(map.width - 1), y: fc.nat(map.height - 1) }), { minLength: 1 });
const pictures = fc.record({ width: fc.integer({ min: 200, max: 2048 }), height: fc.integer({ min: 200, max: 2048 }) });

test('every known tile is inside the margins, and its pixel leads back to it', async () => {
  await fc.assert(
    fc.property(tiles, pictures, (known, picture) => {
      const frame = pictureFrame(map, (x, y) => known.some((tile) => tile.x === x && tile.y === y), picture);
      for (const tile of known) {
        const pixel = tileCentre(frame, tile);
        expect(tileUnder(frame, pixel)).toEqual({ ...tile });
        expect(Math.min(pixel.x, picture.width - pixel.x)).toBeGreaterThan(MARGIN.side);
        expect(pixel.y).toBeGreaterThan(MARGIN.top);
        expect(pixel.y).toBeLessThan(picture.height - MARGIN.bottom);
      }
    }),
    { seed: 4 },
  );
});

test('land on both sides of the date line is framed as one piece', () => {
  const terrain = ['??????????', '??????????', 'g???????gg', '??????????', '??????????'];
  const frame = observationFrame({ width: 10, height: 5, terrain }, { width: 800, height: 600 });
  expect(frame).toMatchObject({ first: { x: 7, y: 1 }, columns: 5, rows: 3 });
  expect(tileCentre(frame, { x: 0, y: 2 }).x - tileCentre(frame, { x: 9, y: 2 }).x).toBe(frame.tile);
  expect(tileCentre(frame, { x: 4, y: 2 })).toBeUndefined();
});
