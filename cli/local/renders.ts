import { backOff, startChild } from './child.ts';

const ATTEMPTS = 3;

/** Renders match directories one at a time, in the background. */
export class RenderQueue {
  private last: Promise<unknown> = Promise.resolve();

  /** Rejects when every attempt has failed, or the signal aborts first. */
  async render(matchDirectory: string, signal: AbortSignal): Promise<void> {
    for (let attempt = 1; ; attempt++) {
      const failure = await this.inTurn(matchDirectory, signal);
      if (!failure) return;
      if (attempt === ATTEMPTS)
        throw new Error(`rendering failed (${failure}); run "meerkat render ${matchDirectory}"`);
      await backOff(attempt, signal);
    }
  }

  private inTurn(matchDirectory: string, signal: AbortSignal): Promise<string | undefined> {
    const turn = this.last.then(() => {
      signal.throwIfAborted();
      return startChild(['render', matchDirectory], { inherit: ['FFMPEG_PATH'], signal, background: true }).failure;
    });
    this.last = turn.catch(() => {});
    return turn;
  }
}
