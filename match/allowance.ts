// An experiment's spending cap is shared out among its live matches, through two files in each one's directory. A
// barrier lets no call begin past its match's share, so the overshoot does not depend on how often the matcher looks.
import { readFile, rm } from 'node:fs/promises';
import writeFileAtomic from 'write-file-atomic';
import { ifPresent } from '../lib/files.ts';
import type { MatchDirectory } from './directory.ts';

/**
 * - `allowance`: what the match may have spent in all. The matcher writes it, and none means no limit.
 * - `spent`: what it has. The barrier writes it, because a scoreboard shows costs only as each turn opens.
 */
type Amount = 'allowance' | 'spent';

const pathOf = (directory: MatchDirectory, amount: Amount): string => directory.path(`${amount}-usd.txt`);

export async function readUsd(directory: MatchDirectory, amount: Amount): Promise<number | undefined> {
  const text = await ifPresent(readFile(pathOf(directory, amount), 'utf8'));
  return text === undefined ? undefined : Number(text) || 0;
}

/** Each is written again and again, so neither is synced. */
export async function writeUsd(directory: MatchDirectory, amount: Amount, usd: number | undefined): Promise<void> {
  if (usd === (await readUsd(directory, amount))) return;
  const path = pathOf(directory, amount);
  await ifPresent(usd === undefined ? rm(path) : writeFileAtomic(path, String(usd), { fsync: false }));
}
