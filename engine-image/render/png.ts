import { promisify } from 'node:util';
import { crc32, deflate } from 'node:zlib';
import type { Size } from '../../core/seat/picture-frame.ts';
import type { Raster } from './raster.ts';

const SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex');
const EIGHT_BIT_RGBA = Buffer.from([8, 6, 0, 0, 0]);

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
 * Encodes rasters of one size, one at a time. Flat colours need no row filter, so a PNG is zlib's fastest
 * level over a reused buffer; going through a canvas would copy each frame into fresh memory twice.
 */
export function pngEncoder({ width, height }: Size): (raster: Raster) => Promise<Buffer> {
  const stride = width * 4;
  const scanlines = Buffer.alloc(height * (1 + stride));
  const header = chunk('IHDR', Buffer.concat([uint32(width), uint32(height), EIGHT_BIT_RGBA]));
  return async ({ bytes }) => {
    for (let y = 0; y < height; y++) bytes.copy(scanlines, y * (1 + stride) + 1, y * stride, (y + 1) * stride);
    const data = await promisify(deflate)(scanlines, { level: 1, chunkSize: 1 << 18 });
    return Buffer.concat([SIGNATURE, ...header, ...chunk('IDAT', data), ...chunk('IEND', Buffer.alloc(0))]);
  };
}
