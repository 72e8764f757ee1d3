// How meerkat's processes tune V8. Call these once the code is loaded: a flag that is set earlier voids the compile cache.
import { setFlagsFromString } from 'node:v8';

/** A match's processes run much code a little, so the top optimiser and inlining cost them more CPU than they save. */
export function optimiseLightly(): void {
  for (const flag of ['--no-turbofan', '--no-maglev-inlining']) setFlagsFromString(flag);
}

/** The young generation would go on doubling, and become most of a long-lived process's memory. */
export function keepYoungGenerationSmall(): void {
  setFlagsFromString('--semi-space-growth-factor=1');
}

/** V8 counts short-lived buffers against the heap, and would collect all of a small one every few frames. */
export function collectSeldom(): void {
  setFlagsFromString('--heap-growing-percent=400');
}
