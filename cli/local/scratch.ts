// A barrier's temporary files go in a folder named after its match, because one that is killed cannot remove them.
import { chmod, mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const prefixOf = (id: string): string => `meerkat-barrier-${id}-`;

/** Gives the environment that points a barrier at it. */
export async function makeScratch(id: string): Promise<Record<string, string>> {
  const scratch = await mkdtemp(join(tmpdir(), prefixOf(id)));
  // Under root, the engine runs as another user.
  await chmod(scratch, 0o711);
  // The cache stays where it was, so that every barrier starts warm.
  return { TMPDIR: scratch, NODE_COMPILE_CACHE: join(tmpdir(), 'node-compile-cache') };
}

export async function removeScratch(id: string): Promise<void> {
  const names = (await readdir(tmpdir())).filter((name) => name.startsWith(prefixOf(id)));
  await Promise.allSettled(
    names.map((name) => rm(join(tmpdir(), name), { recursive: true, force: true, maxRetries: 3 })),
  );
}
