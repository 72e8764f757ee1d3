import { Illegal } from '../seat/action-context.ts';
import { giveOrder } from '../standing/orders.ts';
import { Plans } from '../standing/plans.ts';
import { StepRecorder } from '../steps.ts';
import type { TurnMode } from './turn-mode.ts';

/** A move takes effect as it arrives. */
export const LIVE: TurnMode = {
  beginMove(game, entry) {
    const { seatWorld } = game.view(entry.seat);
    const context = new StepRecorder(game.session, entry.steps).contextFor(seatWorld, entry);
    const plans = new Plans(game.account(entry.seat).standingOrders, entry);
    return {
      seatWorld,
      order: (order) => giveOrder(context, plans, order),
      addOrder: (order) => giveOrder(context, plans, order),
      say({ to, text }) {
        entry.chat = [...(entry.chat ?? []), { to: to ?? null, text }];
        return {};
      },
      cancel() {
        throw new Illegal(
          'in this match an action takes effect at once, so there is nothing to cancel; wake stops a unit',
          'not_permitted',
        );
      },
    };
  },

  async handToEngine(game, seat) {
    const recorder = new StepRecorder(game.session);
    await recorder.setAi(seat, true);
    return recorder.steps;
  },

  async closeTurn() {},
};
