import { writeFile } from 'node:fs/promises';
import { backOff, startChild } from '../../core/child.ts';
import type { MatchDirectory } from '../../core/match/directory.ts';
import { renderErrorPath } from '../../core/recap/media.ts';
import { SerialQueue } from '../../core/serial-queue.ts';

const ATTEMPTS = 3;

/** Renders match directories one at a time, in the background. */
export class RenderQueue {
  private readonly queue = new SerialQueue();

  /** Rejects when every attempt has failed, or the signal aborts first. */
  async render(directory: MatchDirectory, signal: AbortSignal): Promise<void> {
    let failure = await this.inTurn(directory, signal);
    for (let attempts = 1; failure && attempts < ATTEMPTS; attempts++) {
      await backOff(attempts, signal);
      failure = await this.inTurn(directory, signal);
    }
    if (!failure) return;
    signal.throwIfAborted();
    // A renderer that was killed leaves no word of its own. On a full disk, neither can we.
    await writeFile(renderErrorPath(directory), failure).catch(() => {});
    throw new Error(`rendering failed (${failure}); mend that, then run "meerkat render ${directory.root}"`);
  }

  private inTurn({ root }: MatchDirectory, signal: AbortSignal): Promise<string | undefined> {
    return this.queue.add(() => {
      signal.throwIfAborted();
      return startChild(['render', root], { inherit: ['FFMPEG_PATH'], signal, background: true }).failure;
    });
  }
}
