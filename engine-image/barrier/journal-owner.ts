// Keeps two barriers from writing one journal, with no help from the file system's locks, which a network can lose.
//
// A barrier names itself in journal.owner, and then replaces the journal with a copy. So an earlier barrier can append
// only to a file that has no name. It reads journal.owner after each sync, and so acknowledges nothing that the copy lacks.
import { randomUUID } from 'node:crypto';
import { type FileHandle, open, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { ifPresent } from '../../lib/files.ts';
import type { MatchDirectory } from '../../match/directory.ts';

const COPY = 'journal.copy-';

class Superseded extends Error {
  constructor() {
    super('a later barrier has taken the match over');
  }
}

export interface OwnedJournal<Contents> {
  /** Open for appending. */
  file: FileHandle;
  contents: Contents;
  /** Rejects once another barrier has taken the journal. */
  checkOwner(): Promise<void>;
}

/**
 * Takes the journal from whoever has it. `read` gives the bytes to keep. In a cluster, `podTime` is when this barrier's
 * pod was made, and a barrier that was cut off with its node never takes the journal back from its replacement.
 */
export async function takeJournal<Contents extends { bytes: Buffer }>(
  directory: MatchDirectory,
  podTime: number | undefined,
  read: () => Promise<Contents>,
): Promise<OwnedJournal<Contents>> {
  const ownerPath = directory.path('journal.owner');
  const owner = async (): Promise<string> => (await ifPresent(readFile(ownerPath, 'utf8'))) ?? '';
  if (podTime && Number.parseInt(await owner(), 10) > podTime) throw new Superseded();

  const name = `${podTime ?? 0}-${randomUUID()}`;
  const copy = directory.path(COPY + name);
  const file = await open(copy, 'ax');
  try {
    // A barrier that stalled in these steps then finds no copy to rename.
    for (const other of await readdir(directory.root)) {
      if (other.startsWith(COPY) && other !== COPY + name) await rm(directory.path(other), { force: true });
    }
    await writeFile(ownerPath, name, { flush: true });
    const contents = await read();
    await file.appendFile(contents.bytes);
    await file.sync();
    await rename(copy, directory.journalPath());
    // A file is only as durable as its name in the folder.
    await using folder = await open(directory.root);
    await folder.sync();
    const checkOwner = async (): Promise<void> => {
      if ((await owner()) !== name) throw new Superseded();
    };
    return { file, contents, checkOwner };
  } catch (error) {
    await Promise.all([file.close(), rm(copy, { force: true })]);
    throw error;
  }
}
