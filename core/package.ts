import { fileURLToPath } from 'node:url';
import manifest from '../package.json' with { type: 'json' };

export const VERSION: string = manifest.version;

/** A file of the installed package. This module sits one folder deep, as source and as a bundle. */
export function packagePath(relative: string): string {
  return fileURLToPath(new URL(`../${relative}`, import.meta.url));
}

/** The script that a child process runs, followed by a command. */
export const PROGRAM = packagePath('dist/meerkat.js');
