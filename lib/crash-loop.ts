import { backOffMs, sleep } from './back-off.ts';

/** How many crashes in a row, with no progress between them, make meerkat give up on a process. */
const CRASHES_ALLOWED = 6;

export const isCrashLoop = (crashesInARow: number): boolean => crashesInARow >= CRASHES_ALLOWED;

/** A kubelet counts every restart of a pod's life, and waits minutes between them. So one that has worked gets more. */
export const isPodCrashLoop = (restarts: number, hasWorked: boolean): boolean => restarts >= (hasWorked ? 12 : 3);

/** How a run ended. Undefined when it did its work. */
export type Crash = { cause: string; madeProgress?: boolean } | undefined;

/** Runs again after each crash. Gives the last cause if it gave up, and undefined once done or stopped. */
export async function restartOnCrash(run: () => Promise<Crash>, signal: AbortSignal): Promise<string | undefined> {
  for (let crashes = 0; !signal.aborted;) {
    const crash = await run();
    if (!crash || signal.aborted) break;
    crashes = crash.madeProgress ? 0 : crashes + 1;
    if (isCrashLoop(crashes)) return crash.cause;
    await sleep(backOffMs(crashes, { firstMs: 200, longestMs: 2000 }), signal);
  }
  return undefined;
}
