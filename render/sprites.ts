import { createCanvas, Path2D, type SKRSContext2D } from '@napi-rs/canvas';
import { LRUCache } from 'lru-cache';
import { emblemPath } from '../match/recap/emblems.ts';
import { seatColour } from '../seat/seats.ts';
import { colour, Raster } from './raster.ts';

export const INK = { night: '#0b1018', panel: '#111926', line: '#263246', dim: '#93a1b5', text: '#f1f4f8' } as const;
export const NIGHT = colour(INK.night);

const cache = new LRUCache<string, Raster>({
  maxSize: 12 << 20,
  sizeCalculation: ({ pixels }) => pixels.byteLength + 200,
});

export function cached(key: string, make: () => Raster): Raster {
  const kept = cache.get(key);
  if (kept) return kept;
  const sprite = make();
  cache.set(key, sprite);
  return sprite;
}

/** A square sprite, drawn on a grid from -10 to 10 whatever its side in pixels. */
export function icon(name: string, side: number, draw: (pen: SKRSContext2D) => void): Raster {
  return cached(`icon ${side} ${name}`, () =>
    Raster.drawn({ width: side, height: side }, (pen) => {
      pen.setTransform(side / 20, 0, 0, side / 20, side / 2, side / 2);
      draw(pen);
    }),
  );
}

export function fillPath(pen: SKRSContext2D, path: string, paint: string): void {
  pen.fillStyle = paint;
  pen.fill(new Path2D(path));
}

export function strokePath(pen: SKRSContext2D, path: string, paint: string, width: number): void {
  pen.strokeStyle = paint;
  pen.lineWidth = width;
  pen.stroke(new Path2D(path));
}

export interface TextStyle {
  size: number;
  colour?: string;
  bold?: boolean;
  /** A dark edge, for text over the map. */
  halo?: boolean;
  /** Longer text loses its middle, since names often differ only at the end. */
  maxWidth?: number;
}

const ruler = createCanvas(1, 1).getContext('2d');
const graphemes = new Intl.Segmenter();

function fitted(words: string, maxWidth: number): string {
  if (ruler.measureText(words).width <= maxWidth) return words;
  const letters = Array.from(graphemes.segment(words), ({ segment }) => segment);
  const cut = (count: number): string =>
    [...letters.slice(0, Math.ceil(count / 2)), '…', ...letters.slice(letters.length - (count >> 1))].join('');
  let count = Math.floor((letters.length * maxWidth) / ruler.measureText(words).width);
  while (count > 0 && ruler.measureText(cut(count)).width > maxWidth) count--;
  return cut(count);
}

/** One line of text in any script. */
export function text(words: string, style: TextStyle): Raster {
  const { size, colour: ink = INK.text, bold = false, halo = false, maxWidth = 2000 } = style;
  return cached(`text ${size} ${ink} ${bold} ${halo} ${maxWidth} ${words}`, () => {
    const font = `${bold ? 'bold ' : ''}${size}px "Noto Sans", "DejaVu Sans", sans-serif`;
    ruler.font = font;
    const line = fitted(words.toWellFormed().replace(/[\p{Cc}\s]+/gu, ' '), maxWidth);
    const edge = halo ? 2 : 0;
    return Raster.drawn({ width: ruler.measureText(line).width + 2 * edge, height: size * 1.3 + edge }, (pen) => {
      const baseline = Math.round(size + edge / 2);
      pen.font = font;
      pen.strokeStyle = `${INK.night}e0`;
      pen.lineWidth = 3.2;
      if (halo) pen.strokeText(line, edge, baseline);
      pen.fillStyle = ink;
      pen.fillText(line, edge, baseline);
    });
  });
}

/** A seat's shape in its colour: solid for soldiers and the seat itself, hollow for civilians. */
export function emblem(seat: number, side: number, solid = true): Raster {
  return icon(`emblem ${seat} ${solid}`, side, (pen) => {
    pen.scale(0.7, 0.7);
    strokePath(pen, emblemPath(seat), INK.night, 5);
    fillPath(pen, emblemPath(seat), seatColour(seat));
    pen.scale(0.5, 0.5);
    if (!solid) fillPath(pen, emblemPath(seat), INK.night);
  });
}

/** Dark or light, whichever reads on the seat's colour. */
function inkOn(seat: number): string {
  const green = Number.parseInt(seatColour(seat).slice(3, 5), 16);
  return green > 128 ? INK.night : '#ffffff';
}

/** A disc that shows the city's size, inside battlements if it has walls. */
export function cityBadge(city: { seat: number; size: number; walls: boolean }, side: number, dimmed: boolean): Raster {
  return icon(`city ${city.seat} ${city.size} ${city.walls} ${dimmed}`, side, (pen) => {
    const disc = (radius: number): string => `M${-radius} 0a${radius} ${radius} 0 1 0 0 -0.01Z`;
    fillPath(pen, disc(city.walls ? 10 : 8.8), INK.night);
    if (city.walls) {
      pen.lineCap = 'butt';
      pen.setLineDash([2.7, 1.75]);
      strokePath(pen, disc(8.5), '#e9e2cf', 1.8);
    }
    fillPath(pen, disc(7.3), seatColour(city.seat));
    pen.font = `bold ${city.size < 10 ? 11.5 : 9}px "Noto Sans", "DejaVu Sans", sans-serif`;
    pen.textAlign = 'center';
    pen.fillStyle = inkOn(city.seat);
    pen.fillText(String(city.size), 0, city.size < 10 ? 4.1 : 3.2);
    pen.globalCompositeOperation = 'source-atop';
    if (dimmed) fillPath(pen, disc(10), `${INK.night}70`);
  });
}

/** The mark of a battle. */
export function burst(side: number): Raster {
  return icon('burst', side, (pen) => {
    const points = Array.from({ length: 24 }, (_, index) => {
      const radius = index % 2 ? 5.4 : index % 4 ? 7.6 : 9.5;
      return `${radius * Math.sin((index * Math.PI) / 12)} ${radius * Math.cos((index * Math.PI) / 12)}`;
    });
    const star = `M${points.join('L')}Z`;
    const fire = pen.createRadialGradient(0, 0, 3, 0, 0, 9);
    fire.addColorStop(0, '#fff7c2');
    fire.addColorStop(0.4, '#ffa51f');
    fire.addColorStop(1, '#f03e12');
    strokePath(pen, star, '#3a0d00', 0.9);
    pen.fillStyle = fire;
    pen.fill(new Path2D(star));
  });
}
