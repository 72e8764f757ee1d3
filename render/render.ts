import { readdir, rm } from 'node:fs/promises';
import { constants, setPriority } from 'node:os';
import writeFileAtomic from 'write-file-atomic';
import { ifPresent } from '../lib/files.ts';
import type { MatchDirectory } from '../match/directory.ts';
import type { Manifest } from '../match/manifest.ts';
import type { Recap } from '../match/recap/format.ts';
import { outputBytes, type Receipt, receiptPath, renderErrorPath } from '../match/recap/media.ts';
import { recapOf } from '../match/recap/recap.ts';
import type { Scoreboard } from '../match/scoreboard.ts';
import { storedScoreboard } from '../match/stored-scoreboard.ts';
import { renderFilms } from './films.ts';

/** Leaves the processors to live matches. Linux keeps a priority for each thread, which new threads and ffmpeg inherit. */
export async function yieldToMatches(): Promise<void> {
  const threads = (await ifPresent(readdir('/proc/self/task'))) ?? [process.pid];
  for (const thread of threads) setPriority(Number(thread), constants.priority.PRIORITY_LOW);
}

/** Writes a match's recap, page, frames and videos. */
export async function renderMatch(
  directory: MatchDirectory,
  manifest: Manifest,
  writePage: (recap: Recap, scoreboard: Scoreboard, hasVideos: boolean) => Promise<void>,
): Promise<void> {
  try {
    const scoreboard = await storedScoreboard(directory, manifest);
    const recap = await recapOf(directory, manifest, scoreboard);
    // The recap and the page come first, so that they exist even if the videos fail.
    await writeFileAtomic(directory.recapPath(), JSON.stringify(recap));
    await writePage(recap, scoreboard, false);
    await renderFilms(directory, recap);
    await writePage(recap, scoreboard, true);
    const { turn, done } = scoreboard;
    const receipt: Receipt = { turn, done, bytes: await outputBytes(directory) };
    await writeFileAtomic(receiptPath(directory), JSON.stringify(receipt));
    await rm(renderErrorPath(directory), { force: true });
  } catch (error) {
    // On a full disk this fails too, and the first cause is the one to report.
    await writeFileAtomic(renderErrorPath(directory), error instanceof Error ? error.message : String(error)).catch(
      () => {},
    );
    throw error;
  }
}
