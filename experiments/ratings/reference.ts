import { ANCHOR, SEAT_COUNT } from '../../seat/seats.ts';
import { oldestFirst } from '../archive.ts';
import type { Result } from '../outcome.ts';
import { entryId } from './entries.ts';

/**
 * What a rating of 0 is, unless the user chooses: the anchors if the first round had any, and else the mean of that
 * round's entries. The first round is the oldest matches of one seed, as many as they have entries.
 * So later players and later experiments do not move the zero.
 */
export function defaultReference(results: readonly Result[]): string[] {
  const ordered = results.toSorted(oldestFirst);
  const { experiment, seed } = ordered[0]?.manifest ?? {};
  const round: string[][] = [];
  for (const { manifest } of ordered) {
    if (manifest.experiment !== experiment || manifest.seed !== seed) continue;
    round.push(manifest.seats.map(entryId));
    if (round.length === new Set(round.flat()).size && round.length >= SEAT_COUNT) break;
  }
  return round[0]?.includes(ANCHOR) ? [ANCHOR] : [...new Set(round.flat())].filter((id) => id !== ANCHOR);
}
