import { rankSeats } from '../ranking.ts';
import type { SeatState } from '../turn-record.ts';
import type { HistoryEntry, Recap } from './format.ts';

export type Placing = SeatState & { rank: number; dnf: boolean };

/** The ranking as a turn opened, best first. */
export function placingsAt({ standings }: Pick<Recap, 'standings'>, { turn, seats }: HistoryEntry): Placing[] {
  return rankSeats(
    seats.map((state) => {
      const { dnf = false, dnfTurn = 0, elimTurn } = standings.find(({ seat }) => seat === state.seat) ?? {};
      return { ...state, elimTurn, dnf: dnf && dnfTurn < turn };
    }),
  );
}
