import { cp } from 'node:fs/promises';
import { Journal, readJournal } from '../../engine-image/barrier/journal.ts';
import { MatchDirectory } from '../../match/directory.ts';

/** As a forger would: with every link recomputed. */
export async function forgeJournal(directory, change) {
  const { entries } = await readJournal(directory);
  const forged = new MatchDirectory(directory.path('forged'));
  await cp(directory.manifestPath(), forged.manifestPath());
  const { journal } = await Journal.open(forged);
  for (const entry of entries) journal.append({ ...entry, ...change(entry) });
  await journal.close();
  await cp(forged.journalPath(), directory.journalPath());
}
