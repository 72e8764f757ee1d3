import { createCanvas, loadImage } from '@napi-rs/canvas';
import type { Point } from '../../seat/directions.ts';
import type { Observation } from '../../seat/observation.ts';
import { observationFrame, tileCentre } from '../../seat/picture-frame.ts';
import { markOf } from './locations.ts';

const SITES_MARKED = 5;
const JPEG_QUALITY = 92;

/** Labels each unit, city and good city site in the picture of this observation. */
export async function withMarks(png: Buffer, observation: Observation): Promise<Buffer> {
  const { units, cities, foreignUnits, foreignCities, sites, map } = observation;
  const picture = await loadImage(png);
  const frame = observationFrame(map, picture);
  const canvas = createCanvas(picture.width, picture.height);
  const pen = canvas.getContext('2d');
  pen.drawImage(picture, 0, 0);

  const height = Math.min(14, Math.max(8, Math.round(frame.tile * 0.4)));
  pen.font = `bold ${height - 1}px "Noto Sans", "DejaVu Sans", sans-serif`;
  pen.textBaseline = 'middle';
  const places: Point[] = [...sites.slice(0, SITES_MARKED), ...foreignUnits, ...units, ...foreignCities, ...cities];
  for (const place of places) {
    const centre = tileCentre(frame, place);
    if (!centre) continue;
    const mark = markOf(place);
    const [left, top] = [centre.x - frame.tile / 2, centre.y - frame.tile / 2];
    pen.fillStyle = '#fff';
    pen.fillRect(left, top, pen.measureText(mark).width + 2, height);
    pen.fillStyle = '#000';
    pen.fillText(mark, left + 1, top + height / 2);
  }
  // A third of the time that PNG takes.
  return canvas.encode('jpeg', JPEG_QUALITY);
}
