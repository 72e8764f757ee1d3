import { createCanvas, ImageData, type SKRSContext2D } from '@napi-rs/canvas';
import type { Size } from '../seat/picture-frame.ts';

/** A pixel: the bytes red, green, blue and alpha, read as one little-endian integer. */
export type Colour = number;

/** From `#rrggbb`. */
export const colour = (hex: string): Colour => Buffer.from(`${hex.slice(1)}ff`, 'hex').readInt32LE();

/** An opaque colour, `share` of the way from one to the other. */
export function mix(from: Colour, to: Colour, share: number): Colour {
  return mix256(from, to, (share * 256) | 0);
}

/** Red and blue are mixed in one multiplication. */
function mix256(from: Colour, to: Colour, b: number): Colour {
  const a = 256 - b;
  const redBlue = (Math.imul(from & 0xff00ff, a) + Math.imul(to & 0xff00ff, b)) >>> 8;
  const green = ((from & 0xff00) * a + (to & 0xff00) * b) >>> 8;
  return 0xff000000 | (redBlue & 0xff00ff) | (green & 0xff00);
}

export interface Box extends Size {
  x: number;
  y: number;
}

/**
 * Pixels in memory that is reused from frame to frame. A canvas draws each small shape once, and frames
 * are assembled here: reading a whole frame back from a canvas costs as much as encoding it.
 */
export class Raster implements Size {
  readonly width: number;
  readonly height: number;
  readonly pixels: Int32Array;

  constructor({ width, height }: Size, pixels = new Int32Array(width * height)) {
    this.width = width;
    this.height = height;
    this.pixels = pixels;
  }

  /** What `draw` leaves on a transparent canvas. */
  static drawn(size: Size, draw: (pen: SKRSContext2D) => void): Raster {
    const [width, height] = [Math.max(1, Math.ceil(size.width)), Math.max(1, Math.ceil(size.height))];
    const pen = createCanvas(width, height).getContext('2d');
    pen.lineJoin = 'round';
    pen.lineCap = 'round';
    draw(pen);
    const { data } = pen.getImageData(0, 0, width, height);
    return new Raster({ width, height }, new Int32Array(data.slice().buffer));
  }

  get bytes(): Buffer {
    return Buffer.from(this.pixels.buffer);
  }

  png(): Promise<Buffer> {
    const canvas = createCanvas(this.width, this.height);
    const image = new ImageData(new Uint8ClampedArray(this.pixels.buffer), this.width, this.height);
    canvas.getContext('2d').putImageData(image, 0, 0);
    return canvas.encode('png');
  }

  fill(box: Box, paint: Colour, opacity = 1): void {
    const { pixels } = this;
    this.eachRow(box, (start, end) => {
      if (opacity === 1) pixels.fill(paint, start, end);
      else for (let at = start; at < end; at++) pixels[at] = mix(pixels[at] ?? 0, paint, opacity);
    });
  }

  /** Copies an opaque picture. */
  paste(source: Raster, x: number, y: number): void {
    this.eachRow({ x, y, width: source.width, height: source.height }, (start, end, from) =>
      this.pixels.set(source.pixels.subarray(from, from + end - start), start),
    );
  }

  /** Copies one box from a raster of the same size. */
  copy(source: Raster, box: Box): void {
    const { pixels } = this;
    this.eachRow(box, (start, end) => {
      for (let at = start; at < end; at++) pixels[at] = source.pixels[at] ?? 0;
    });
  }

  /** Lays a picture with transparency over this one. */
  stamp(sprite: Raster, x: number, y: number): void {
    const { pixels } = this;
    const source = sprite.pixels;
    this.eachRow({ x, y, width: sprite.width, height: sprite.height }, (start, end, from) => {
      for (let at = start; at < end; at++) {
        const pixel = source[from + at - start] ?? 0;
        if (pixel >>> 24) pixels[at] = mix256(pixels[at] ?? 0, pixel, (pixel >>> 24) + (pixel >>> 31));
      }
    });
  }

  stampCentred(sprite: Raster, x: number, y: number): void {
    this.stamp(sprite, x - sprite.width / 2, y - sprite.height / 2);
  }

  /** Stamps a sprite so that it ends at `right`. */
  stampLeftOf(sprite: Raster, right: number, y: number): void {
    this.stamp(sprite, right - sprite.width, y);
  }

  /** Visits the part of each row of a box that is inside this raster; `from` is its offset within the box. */
  private eachRow(box: Box, visit: (start: number, end: number, from: number) => void): void {
    const x = Math.round(box.x);
    const y = Math.round(box.y);
    const left = Math.max(0, x);
    const right = Math.min(this.width, x + Math.round(box.width));
    const bottom = Math.min(this.height, y + box.height);
    for (let row = Math.max(0, y); row < bottom && left < right; row++) {
      visit(row * this.width + left, row * this.width + right, (row - y) * box.width + left - x);
    }
  }
}
