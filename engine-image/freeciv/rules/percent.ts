/** Rounded down, as in the engine's integer arithmetic. */
export const percent = (amount: number, pct: number): number => Math.floor((amount * pct) / 100);
