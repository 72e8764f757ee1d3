// An experiment's spending cap is shared out among its live matches. A barrier lets no call begin past its match's
// share, so the overshoot does not depend on how often the matcher looks.
import { rm } from 'node:fs/promises';
import writeFileAtomic from 'write-file-atomic';
import { ifPresent, readJson } from '../lib/files.ts';
import type { MatchDirectory } from './directory.ts';

const pathIn = (directory: MatchDirectory): string => directory.path('allowance.json');

/** What the match may have spent in all, in US dollars. Undefined for no limit. */
export function readAllowance(directory: MatchDirectory): Promise<number | undefined> {
  return ifPresent(readJson<number>(pathIn(directory)));
}

export async function writeAllowance(directory: MatchDirectory, usd: number | undefined): Promise<void> {
  if (usd === (await readAllowance(directory))) return;
  await (usd === undefined ? rm(pathIn(directory)) : ifPresent(writeFileAtomic(pathIn(directory), String(usd))));
}
