import { fileURLToPath } from 'node:url';
import manifest from '../package.json' with { type: 'json' };

export const VERSION: string = manifest.version;

/** A file of the installed package. This module sits one folder deep, as source and as a bundle. */
export function packagePath(relative: string): string {
  return fileURLToPath(new URL(`../${relative}`, import.meta.url));
}

export const PROGRAM = packagePath('dist/meerkat.js');

/** V8's flags for the commands that have a memory target: a small young generation, and less compiled code. */
const MEMORY_FLAGS: Record<string, string[]> = {
  barrier: ['--max-semi-space-size=4', '--no-turbofan'],
  render: ['--max-semi-space-size=2'],
};

/** Node's arguments for running `meerkat ARGS…`. */
export function nodeArguments(...args: string[]): string[] {
  return ['--enable-source-maps', ...(MEMORY_FLAGS[args[0] ?? ''] ?? []), PROGRAM, ...args];
}
