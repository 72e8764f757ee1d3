import { promisify } from 'node:util';
import { crc32, deflate } from 'node:zlib';
import type { Size } from '../seat/picture-frame.ts';
import type { Colour, Raster } from './raster.ts';

const SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex');
const EIGHT_BIT_RGB = Buffer.from([8, 2, 0, 0, 0]);

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

const chunk = (type: string, data: Buffer): Buffer[] => [
  uint32(data.length),
  Buffer.from(type),
  data,
  uint32(crc32(data, crc32(type))),
];

/**
 * A picture laid out as PNG wants it, so that the next frame only sets the pixels that changed. Flat colours need
 * no row filter. An image library would convert every pixel of every frame, which costs more than the video does.
 */
export class PngPixels {
  private readonly size: Size;
  /** Each row is a filter byte of 0, then red, green and blue for each pixel. */
  private readonly rows: Uint8Array;
  private room = 1 << 18;

  constructor({ width, height }: Size) {
    this.size = { width, height };
    this.rows = new Uint8Array(height * (1 + 3 * width));
  }

  set(x: number, y: number, pixel: Colour): void {
    const at = (y * this.size.width + x) * 3 + y + 1;
    this.rows[at] = pixel;
    this.rows[at + 1] = pixel >> 8;
    this.rows[at + 2] = pixel >> 16;
  }

  async encode(): Promise<Buffer> {
    const header = Buffer.concat([uint32(this.size.width), uint32(this.size.height), EIGHT_BIT_RGB]);
    // With room for the whole result, zlib neither returns to this thread midway nor copies.
    const data = await promisify(deflate)(this.rows, { level: 1, chunkSize: this.room });
    this.room = data.length + 65_536;
    return Buffer.concat([
      SIGNATURE,
      ...chunk('IHDR', header),
      ...chunk('IDAT', data),
      ...chunk('IEND', Buffer.alloc(0)),
    ]);
  }
}

export function encodePng({ width, height, pixels }: Raster): Promise<Buffer> {
  const png = new PngPixels({ width, height });
  for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) png.set(x, y, pixels[y * width + x] ?? 0);
  return png.encode();
}
