import { PngPixels } from './png.ts';
import { type Colour, mix, Raster } from './raster.ts';

/** One of Y, Cb and Cr in BT.709's limited range, from weights in 256ths. */
const component = (pixel: Colour, red: number, green: number, blue: number, offset: number): number =>
  offset + (((pixel & 255) * red + ((pixel >> 8) & 255) * green + ((pixel >> 16) & 255) * blue + 128) >> 8);

/**
 * A raster of even width and height as the PNG and video encoders take it. A turn changes few of a frame's pixels,
 * so converting those alone costs a fraction of what ffmpeg spends on converting all.
 */
export class Conversions {
  readonly png: PngPixels;
  /** A plane of Y, then planes of Cb and Cr with one value to a block of two by two pixels. */
  readonly yuv420: Uint8Array;
  private readonly source: Raster;
  private readonly converted: Raster;

  constructor(source: Raster) {
    this.source = source;
    this.converted = new Raster(source);
    this.png = new PngPixels(source);
    this.yuv420 = new Uint8Array(source.pixels.length * 1.5);
  }

  update(): void {
    const { width, height, pixels: now, bytes } = this.source;
    const { pixels: before, bytes: bytesBefore } = this.converted;
    for (let y = 0; y < height; y += 2) {
      const start = y * width;
      const end = start + 2 * width;
      if (bytes.compare(bytesBefore, start * 4, end * 4, start * 4, end * 4) === 0) continue;
      for (let upper = start, lower = start + width; lower < end; upper += 2, lower += 2) {
        const same =
          now[upper] === before[upper] &&
          now[upper + 1] === before[upper + 1] &&
          now[lower] === before[lower] &&
          now[lower + 1] === before[lower + 1];
        if (!same) this.convertBlock(upper - start, y);
      }
    }
  }

  private convertBlock(x: number, y: number): void {
    const { width, pixels } = this.source;
    const upper = mix(this.convertPixel(x, y), this.convertPixel(x + 1, y), 0.5);
    const lower = mix(this.convertPixel(x, y + 1), this.convertPixel(x + 1, y + 1), 0.5);
    const mean = mix(upper, lower, 0.5);
    const at = pixels.length + ((y * width) >> 2) + (x >> 1);
    this.yuv420[at] = component(mean, -26, -86, 112, 128);
    this.yuv420[at + (pixels.length >> 2)] = component(mean, 112, -102, -10, 128);
  }

  private convertPixel(x: number, y: number): Colour {
    const at = y * this.source.width + x;
    const pixel = this.source.pixels[at] ?? 0;
    this.converted.pixels[at] = pixel;
    this.png.set(x, y, pixel);
    this.yuv420[at] = component(pixel, 47, 157, 16, 16);
    return pixel;
  }
}
