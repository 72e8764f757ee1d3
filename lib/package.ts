import { fileURLToPath } from 'node:url';
import manifest from '../package.json' with { type: 'json' };

export const VERSION: string = manifest.version;

/** A file of the installed package. This module sits one folder deep, as source and as a bundle. */
export function packagePath(relative: string): string {
  return fileURLToPath(new URL(`../${relative}`, import.meta.url));
}

export const PROGRAM = packagePath('dist/meerkat.js');

/** A barrier lives for hours, and these keep it 25 MB smaller: a small young generation, and less compiled code. */
const BARRIER_FLAGS = ['--max-semi-space-size=2', '--no-turbofan', '--no-maglev-inlining'];

/** Node's arguments for running `meerkat ARGS…`. */
export function nodeArguments(...args: string[]): string[] {
  return ['--enable-source-maps', ...(args[0] === 'barrier' ? BARRIER_FLAGS : []), PROGRAM, ...args];
}
