import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { ifPresent } from '../lib/files.ts';
import { warnOfDamage } from './damage.ts';
import { MatchDirectory } from './directory.ts';
import { isFrameName, MEDIA_FILES, receiptPath } from './recap/media.ts';
import { isMatchId } from './spec.ts';

const DAY_MS = 24 * 3600_000;

/** Gives the bytes freed. The receipt stays, so the next request for a video finds it missing and has it rendered. */
async function pruneMatch(directory: MatchDirectory, renderedBefore: number): Promise<number> {
  const receipt = await ifPresent(stat(receiptPath(directory)));
  if (!receipt || receipt.mtimeMs > renderedBefore) return 0;
  const frames = (await readdir(directory.path('saves'))).filter(isFrameName);
  const paths = [
    ...MEDIA_FILES.map((name) => directory.path('media', name)),
    ...frames.map((name) => directory.path('saves', name)),
  ];
  let freed = 0;
  for (const path of paths) {
    const file = await ifPresent(stat(path));
    // A newer file belongs to a render that is under way.
    if (!file || file.mtimeMs > renderedBefore) continue;
    await rm(path, { force: true });
    freed += file.size;
  }
  return freed;
}

/** Deletes the frames and videos of each match that was rendered over `days` ago, and nothing else. */
export async function pruneVideos(dataDirectory: string, days: number): Promise<{ matches: number; bytes: number }> {
  const renderedBefore = Date.now() - days * DAY_MS;
  const pruned = { matches: 0, bytes: 0 };
  for (const id of ((await ifPresent(readdir(join(dataDirectory, 'matches')))) ?? []).filter(isMatchId)) {
    const freed = await pruneMatch(MatchDirectory.of(dataDirectory, id), renderedBefore).catch((error: Error) => {
      warnOfDamage(`match ${id} cannot be pruned: ${error.message}`);
      return 0;
    });
    pruned.matches += Number(freed > 0);
    pruned.bytes += freed;
  }
  return pruned;
}
