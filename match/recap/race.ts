import { rankSeats } from '../ranking.ts';
import type { SeatState } from '../turn-record.ts';
import type { HistoryEntry, Recap } from './format.ts';

export type Placing = SeatState & { rank: number; dnf: boolean };

/** The ranking as a turn opened, best first. A DNF keeps the figures of its hand-off: the rest is the engine's doing. */
export function placingsAt({ standings }: Pick<Recap, 'standings'>, { turn, seats }: HistoryEntry): Placing[] {
  return rankSeats(
    seats.map((state) => {
      const row = standings.find(({ seat }) => seat === state.seat);
      if (row?.dnfTurn === undefined || turn <= row.dnfTurn) return { ...state, elimTurn: row?.elimTurn, dnf: false };
      const { seat, score, cities, units, gold, alive } = row;
      return { seat, score, cities, units, gold, alive, known: state.known, dnf: true };
    }),
  );
}

/** A seat's entries of the history, up to the one that shows its hand-off. */
export function seriesOf(recap: Pick<Recap, 'standings' | 'history'>, seat: number): SeatState[] {
  const last = (recap.standings.find((row) => row.seat === seat)?.dnfTurn ?? Number.POSITIVE_INFINITY) + 1;
  return recap.history
    .filter(({ turn }) => turn <= last)
    .flatMap((entry) =>
      entry.turn < last ? (entry.seats[seat] ?? []) : placingsAt(recap, entry).filter((one) => one.seat === seat),
    );
}

/** The last turn that was open for play. */
export const lastTurnOf = ({ history }: Pick<Recap, 'history'>): number =>
  history.findLast(({ final }) => !final)?.turn ?? 0;
