import { fileURLToPath } from 'node:url';
import manifest from '../package.json' with { type: 'json' };

export const VERSION: string = manifest.version;

/** A file of the installed package. This module sits one folder deep, as source and as a bundle. */
export function packagePath(relative: string): string {
  return fileURLToPath(new URL(`../${relative}`, import.meta.url));
}

export const PROGRAM = packagePath('dist/meerkat.js');

/** A young generation of V8's own size would cost each barrier and renderer tens of megabytes. */
export const SMALL_HEAP_FLAG = '--max-semi-space-size=4';

/** V8's flags for the commands that have a memory target. Without TurboFan there is less compiled code. */
const MEMORY_FLAGS: Record<string, string[]> = {
  barrier: [SMALL_HEAP_FLAG, '--no-turbofan'],
  render: [SMALL_HEAP_FLAG],
};

/** Node's arguments for running `meerkat ARGS…`. */
export function nodeArguments(...args: string[]): string[] {
  return ['--enable-source-maps', ...(MEMORY_FLAGS[args[0] ?? ''] ?? []), PROGRAM, ...args];
}
