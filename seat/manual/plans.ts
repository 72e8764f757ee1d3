/** How to read an observation that gives only changes. */
export const changesManual = (): string =>
  'A text that says `Changes since` leaves out the standings, cities, other units, standing orders, foreign cities, map, chat, notes and technologies that are as you last read them, with countdowns run on.';
