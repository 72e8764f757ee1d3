import { setTimeout } from 'node:timers/promises';

export interface BackOff {
  firstMs: number;
  longestMs: number;
}

/** Doubles with each failure in a row. The random part keeps callers that failed together from returning together. */
export function backOffMs(failures: number, { firstMs, longestMs }: BackOff): number {
  return failures === 0 ? 0 : Math.min(firstMs * 2 ** (failures - 1), longestMs) * (0.5 + Math.random() / 2);
}

/** Resolves after so long, or as soon as the signal aborts. */
export async function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  if (ms > 0) await setTimeout(ms, undefined, { signal }).catch(() => {});
}
