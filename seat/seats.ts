export const SEAT_COUNT = 6;
export const SEATS: readonly number[] = Array.from({ length: SEAT_COUNT }, (_, seat) => seat);

/** The challenger label that seats the engine's own AI. */
export const ANCHOR = 'ai-anchor';

export const ROLES = ['defuser', 'expert'] as const;
export type Role = (typeof ROLES)[number];

const COLOURS = ['#e03131', '#4dabf7', '#ffd43b', '#9c36b5', '#f8f9fa', '#20c997'];

export const seatColour = (seat: number): string => COLOURS[seat] ?? '#868e96';
export const playerName = (seat: number): string => `Agent${seat}`;
export const isAnchor = (challenger: string): boolean => challenger.trim().toLowerCase() === ANCHOR;
