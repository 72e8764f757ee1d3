// A match's engines live in a folder named after it, because a runtime that is killed cannot remove them.
import { chmod, mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const prefixOf = (id: string): string => `meerkat-barrier-${id}-`;

export async function makeScratch(id: string): Promise<string> {
  const scratch = await mkdtemp(join(tmpdir(), prefixOf(id)));
  // Under root, the engine runs as another user.
  await chmod(scratch, 0o711);
  return scratch;
}

export async function removeScratch(id: string): Promise<void> {
  const names = (await readdir(tmpdir())).filter((name) => name.startsWith(prefixOf(id)));
  await Promise.allSettled(
    names.map((name) => rm(join(tmpdir(), name), { recursive: true, force: true, maxRetries: 3 })),
  );
}
