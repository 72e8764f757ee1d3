import type { DnfCause } from '../scoreboard.ts';

export const yearText = (year: number): string => (year < 0 ? `${-year} BC` : `AD ${year}`);

/** "a", "a and b", "a, b and c". */
export const listed = (items: readonly string[]): string =>
  [items.slice(0, -1).join(', '), ...items.slice(-1)].filter(Boolean).join(' and ');

export const turnText = ({ turn, final }: { turn: number; final?: boolean }): string =>
  final ? 'Final' : `Turn ${turn}`;

export const dateText = (entry: { turn: number; year: number; final?: boolean }): string =>
  `${turnText(entry)} · ${yearText(entry.year)}`;

const DNF_WORDS: Record<DnfCause, string> = {
  deadline: 'missed the deadline',
  forfeit: 'forfeited',
  outage: 'missed the deadline in a provider outage',
  withdrawn: 'was withdrawn by the organiser',
};

/** What a seat did, after its name. */
export const dnfText = (cause: DnfCause): string => DNF_WORDS[cause];
