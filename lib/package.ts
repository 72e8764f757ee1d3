import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import manifest from '../package.json' with { type: 'json' };

export const VERSION: string = manifest.version;

/** A file of the installed package. This module sits one folder deep, as source and as a bundle. */
export function packagePath(relative: string): string {
  return fileURLToPath(new URL(`../${relative}`, import.meta.url));
}

export const PROGRAM = packagePath('dist/meerkat.js');

/** Node's arguments for running meerkat, with the start-up snapshot if the launcher has made one for this Node. */
export function nodeArguments(...args: string[]): string[] {
  const snapshot = `${process.execPath}-${process.version}.snapshot`;
  return [...(existsSync(snapshot) ? ['--snapshot-blob', snapshot] : []), PROGRAM, ...args];
}
