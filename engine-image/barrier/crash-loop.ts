import type { Entry } from './entries.ts';

const STARTS_ALLOWED = 6;
const WINDOW_MS = 30 * 60 * 1000;

/** True when the match has just started many times over, and neither got anywhere nor stopped cleanly. */
export function isCrashLooping(entries: readonly Entry[], now: number): boolean {
  const lastGood = entries.findLastIndex(({ type }) => type === 'move' || type === 'turn' || type === 'stop');
  const starts = entries
    .slice(lastGood + 1)
    .filter((entry) => entry.type === 'start' && now - Date.parse(entry.at) < WINDOW_MS);
  return starts.length >= STARTS_ALLOWED;
}

/** Starts that followed a crash. */
export function countRecoveries(entries: readonly Entry[]): number {
  return entries.reduce((count, { type }) => count + Number(type === 'start') - Number(type === 'stop'), 0);
}
