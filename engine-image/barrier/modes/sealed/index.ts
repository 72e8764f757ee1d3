import { seatOrderOn } from '../../../../seat/turn-mode.ts';
import type { OrdersEntry } from '../../journal-entries.ts';
import { StepRecorder } from '../../steps.ts';
import type { TurnMode } from '../turn-mode.ts';
import { carryOutStored } from './carry-out.ts';
import { OrderBook } from './order-book.ts';

/**
 * A move is checked and stored, and all seats' orders are carried out when the turn closes. Nothing at all goes to the
 * engine before then, so every seat sees the world as the turn opened, and the order of arrival cannot matter.
 */
export const SEALED: TurnMode = {
  beginMove: (game, entry) => new OrderBook(game.view(entry.seat).seatWorld, game.account(entry.seat), entry),

  // The engine hears of it at the close.
  handToEngine: async () => [],

  async closeTurn(game, commit) {
    const { session } = game;
    for (const seat of seatOrderOn(game.turn)) {
      const { stored, dnf, elimTurn } = game.account(seat);
      await session.catchUp(session.observer);
      const isHandedOver = dnf !== undefined && !session.isAi(seat);
      // A seat's entry empties its list, so after a crash the close goes on from the first seat that has none.
      if (elimTurn !== undefined || (stored.length === 0 && !isHandedOver)) continue;
      const entry: OrdersEntry = { type: 'orders', seat, steps: [], results: [] };
      await carryOutStored(game, entry);
      if (isHandedOver) await new StepRecorder(session, entry.steps).setAi(seat, true);
      await commit(entry);
    }
  },
};
