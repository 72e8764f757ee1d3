import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { InvalidArgumentError, Option } from 'commander';

/** Undefined for a user with no home, as in a container run under an arbitrary id. */
function defaultDataDirectory(): string | undefined {
  try {
    return resolve(process.env.XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'meerkat');
  } catch {
    return undefined;
  }
}

/** A parser for a flag that names a folder, which need not exist yet. It gives an absolute path. */
export function folder(path: string): string {
  let nearest = resolve(path);
  while (!existsSync(nearest)) nearest = dirname(nearest);
  if (!statSync(nearest).isDirectory()) throw new InvalidArgumentError(`${nearest} is a file; name a folder.`);
  return resolve(path);
}

/** `--data DIR`, as an absolute path. One default for every working directory, so `token` and `serve` agree. */
export function dataOption(): Option {
  return new Option('--data <dir>', 'where matches and keys are kept')
    .env('MEERKAT_DATA')
    .default(defaultDataDirectory(), '~/.local/share/meerkat')
    .makeOptionMandatory()
    .argParser(folder);
}

/** A parser for a flag that takes a whole number. */
export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  };
}

/** A parser for a flag that takes `a,b,c`. */
export function commaList(text: string): string[] {
  const items = text.split(',').map((item) => item.trim());
  if (items.includes('')) throw new InvalidArgumentError('An item is empty; remove the extra comma.');
  return items;
}
