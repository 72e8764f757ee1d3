import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import ffmpeg, { type FfmpegCommand } from 'fluent-ffmpeg';
import { FRAMES_PER_SECOND } from '../match/recap/media.ts';
import type { Size } from '../seat/picture-frame.ts';

/** H.264 that a browser plays at once and seeks quickly: index first, no B-frames, frequent key frames. */
const ENCODING = [
  '-vf scale=out_color_matrix=bt709:flags=fast_bilinear,format=yuv420p -filter_threads 1',
  '-c:v libx264 -preset superfast -crf 25 -bf 0 -g 60 -threads 1',
  '-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1',
  '-movflags +faststart',
].flatMap((options) => options.split(' '));

export interface Video {
  /** Resolves once ffmpeg has taken the bytes, so that their buffer can be used again. */
  write(rgba: Uint8Array): Promise<void>;
  finish(): Promise<void>;
  /** Ends ffmpeg, if it still runs. */
  [Symbol.dispose](): void;
}

export async function openVideo(path: string, { width, height }: Size): Promise<Video> {
  const command = ffmpeg('pipe:0')
    .inputOptions('-f', 'rawvideo', '-pix_fmt', 'rgba', '-s', `${width}x${height}`, '-r', `${FRAMES_PER_SECOND}`)
    .outputOptions('-loglevel', 'error', ...ENCODING)
    .output(path);
  const ended = once(command, 'end').catch((error: Error) => {
    throw new Error(`the video could not be encoded: ${error.message.trim()} ("meerkat setup" installs ffmpeg)`);
  });
  const started = new Promise((resolve) => command.once('start', resolve));
  command.run();
  await Promise.race([started, ended]);

  // Piping a stream, as fluent-ffmpeg would, hides the moment at which a buffer is free again.
  const encoder = (command as FfmpegCommand & { ffmpegProc: ChildProcessWithoutNullStreams }).ffmpegProc;
  // A broken pipe says less than ffmpeg's own exit, which `ended` reports.
  encoder.stdin.on('error', () => {});
  return {
    async write(rgba) {
      if (await new Promise((resolve) => encoder.stdin.write(rgba, resolve))) await ended;
    },
    async finish() {
      encoder.stdin.end();
      await ended;
    },
    [Symbol.dispose]: () => void encoder.kill('SIGKILL'),
  };
}
