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
    const attempt = async () => {
      signal.throwIfAborted();
      const options = { inherit: ['FFMPEG_PATH'], signal, background: true };
      const cause = await startChild(['render', directory.root], options).failure;
      return cause ? { cause } : undefined;
    };
    const failure = await restartOnCrash(() => this.queue.add(attempt), signal);
    if (!failure) return signal.throwIfAborted();
    // A killed renderer cannot write its own error file. On a full disk this write fails too, which is no news.
    await writeFile(renderErrorPath(directory), failure).catch(() => {});
    throw new Error(`rendering failed (${failure}); mend that, then run "meerkat render ${directory.root}"`);
  }
}
