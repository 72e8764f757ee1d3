// A temporary folder is named after the work that needs it, so that after a kill the next process can remove it.

import { hash } from 'node:crypto';
import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { claim } from './claim.ts';

// The hash is of the whole path, so that a copy of a data directory never touches the original's folders.
const prefixOf = (work: string): string => `meerkat-${basename(work)}-${hash('sha256', work).slice(0, 8)}-`;

/** Only this user can enter it. */
export const makeScratch = (work: string): Promise<string> => mkdtemp(join(tmpdir(), prefixOf(work)));

export async function removeScratch(work: string): Promise<void> {
  const names = (await readdir(tmpdir())).filter((name) => name.startsWith(prefixOf(work)));
  await Promise.allSettled(
    names.map((name) => rm(join(tmpdir(), name), { recursive: true, force: true, maxRetries: 3 })),
  );
}

/** Removes the folders of work that no process is doing. */
export async function removeAbandonedScratch(work: string): Promise<void> {
  using claimed = await claim(work);
  if (claimed) await removeScratch(work);
}
