import { execFileSync } from 'node:child_process';
import { createCanvas, loadImage } from '@napi-rs/canvas';

/** Decoded by Skia, which shares nothing with meerkat's encoder. */
export async function decodePng(png) {
  const image = await loadImage(png);
  const pen = createCanvas(image.width, image.height).getContext('2d');
  pen.drawImage(image, 0, 0);
  return pen.getImageData(0, 0, image.width, image.height);
}

export const colourAt = ({ data, width }, { x, y }) => [
  ...data.subarray(4 * (Math.floor(y) * width + Math.floor(x))).subarray(0, 3),
];

/** The one stream of a video, as ffprobe finds it. */
export function probe(path) {
  const { streams } = JSON.parse(execFileSync('ffprobe', ['-v', 'error', '-show_streams', '-of', 'json', path]));
  return streams[0];
}
