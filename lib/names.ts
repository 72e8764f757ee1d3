import { distance } from 'fastest-levenshtein';

/** Letter case, spaces and punctuation do not tell two names apart. */
export const foldName = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** The valid names closest to a wrong one, best first. */
export function nearestNames(wrong: string, valid: Iterable<string>, count = 3): string[] {
  const folded = foldName(wrong.slice(0, 64));
  const gap = (name: string): number => {
    const other = foldName(name);
    return folded.length > 2 && (other.includes(folded) || folded.includes(other)) ? 0.5 : distance(folded, other);
  };
  return [...valid].sort((a, b) => gap(a) - gap(b)).slice(0, count);
}

/** By code unit, which is the same in every locale. */
export const compareText = (a: string, b: string): number => (a < b ? -1 : Number(a > b));
