import { writeFile } from 'node:fs/promises';
import { startChild } from '../lib/child.ts';
import { restartOnCrash } from '../lib/crash-loop.ts';
import { SerialQueue } from '../lib/serial-queue.ts';
import type { MatchDirectory } from '../match/directory.ts';
import { renderErrorPath } from '../match/recap/media.ts';

/** Renders match directories one at a time, in the background. */
export class RenderQueue {
  private readonly queue = new SerialQueue();

  /** Rejects when every attempt has failed, or the signal aborts first. */
  async render(directory: MatchDirectory, signal: AbortSignal): Promise<void> {
    const failure = await restartOnCrash(async () => {
      const cause = await this.inTurn(directory, signal);

      return cause ? { cause } : undefined;
    }, signal);
    if (!failure) return signal.throwIfAborted();
    // A killed renderer cannot write its own error file. On a full disk this write fails too, which is no news.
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
