import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { isPresent } from './packages.ts';

const PREFIX = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'meerkat', 'llama.cpp');

/** The real model server that the tests play against. */
export const LLAMA_SERVER = join(PREFIX, 'bin', 'llama-server');

/** Debian 12 has no package of it, so it comes from conda-forge, into the user's cache. */
export function installLlamaServer(): void {
  if (spawnSync(LLAMA_SERVER, ['--version']).status === 0) return;
  const conda = ['micromamba', 'mamba', 'conda'].find(isPresent);
  if (!conda)
    throw new Error("the tests need conda-forge's llama.cpp; install micromamba, with which meerkat fetches it");
  console.error(`meerkat: installing llama.cpp from conda-forge in ${PREFIX}`);
  rmSync(PREFIX, { recursive: true, force: true });
  const from = ['--override-channels', '--channel', 'conda-forge'];
  const args = ['create', '--yes', '--quiet', '--prefix', PREFIX, ...from, 'llama.cpp[version=">=9000",build="cpu*"]'];
  if (spawnSync(conda, args, { stdio: ['ignore', 2, 2] }).status !== 0)
    throw new Error(`"${conda} ${args.join(' ')}" failed`);
}
