import { isCrashLoop } from '../../lib/crash-loop.ts';
import type { JournalEntry } from './journal-entries.ts';

const WINDOW_MS = 30 * 60 * 1000;

/** True when the match has just started many times over, and neither got anywhere nor stopped cleanly. */
export function isCrashLooping(entries: readonly JournalEntry[], now: number): boolean {
  const lastGood = entries.findLastIndex(({ type }) => ['move', 'orders', 'turn', 'stop'].includes(type));
  const starts = entries
    .slice(lastGood + 1)
    .filter((entry) => entry.type === 'start' && now - Date.parse(entry.at) < WINDOW_MS);
  return isCrashLoop(starts.length);
}

/** Starts that followed a crash. */
export function countRecoveries(entries: readonly JournalEntry[]): number {
  return entries.reduce((count, { type }) => count + Number(type === 'start') - Number(type === 'stop'), 0);
}
