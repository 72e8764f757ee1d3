import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { packagePath } from '../../lib/package.ts';

/** The first code block of a page that holds `words`. Each key of `fill` must be in it, and is replaced. */
export function example(page, words, fill = {}) {
  const blocks = [...readFileSync(packagePath(page), 'utf8').matchAll(/^```\w*\n(.*?)^```/gms)];
  let text = blocks.find(([, block]) => block.includes(words))?.[1] ?? '';
  for (const expected of [words, ...Object.keys(fill)]) {
    if (!text.includes(expected)) throw new Error(`${page} has no example with "${words}" and "${expected}"`);
  }
  for (const [placeholder, value] of Object.entries(fill)) text = text.replaceAll(placeholder, value);
  return text;
}

/** Runs commands as a reader's shell would, and rejects if any fails. The promise has the shell as its `child`. */
export function shell(commands, { env = {}, cwd = packagePath('') } = {}) {
  const PATH = [packagePath('bin'), dirname(process.execPath), process.env.PATH].join(':');
  return promisify(execFile)('bash', ['-euo', 'pipefail', '-c', commands], {
    cwd,
    env: { ...process.env, PATH, ...env },
  });
}
