import { Illegal } from '../seat/action-context.ts';
import { carryOut } from '../seat/orders/index.ts';
import { StepRecorder } from '../steps.ts';
import type { TurnMode } from './turn-mode.ts';

/** A move takes effect as it arrives. */
export const LIVE: TurnMode = {
  beginMove(game, entry) {
    const { seatWorld } = game.view(entry.seat);
    const context = new StepRecorder(game.session, entry.steps).contextFor(seatWorld, (names) => {
      entry.cityNames = { ...entry.cityNames, ...names };
    });
    return {
      seatWorld,
      order: (order) => carryOut(context, order),
      addOrder: (order) => carryOut(context, order),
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
