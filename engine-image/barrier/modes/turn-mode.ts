import type { ActionOf } from '../../../seat/actions.ts';
import type { Game } from '../game.ts';
import type { GameEntry, MoveEntry, Step, TurnEntry } from '../journal-entries.ts';
import type { ActionOutcome, SeatWorld } from '../seat/action-context.ts';
import type { SeatOrder } from '../standing/orders.ts';

/** Takes the actions of one move that can affect other seats. Each method throws Illegal to refuse. */
export interface OrderTaker {
  /** The world against which the move's next order will be checked. */
  readonly seatWorld: SeatWorld;
  order(order: SeatOrder): Promise<ActionOutcome>;
  /** The same for an order that the seat did not choose, which takes the place of none. */
  addOrder(order: SeatOrder): Promise<ActionOutcome>;
  say(message: ActionOf<'say'>): ActionOutcome;
  cancel(request: ActionOf<'cancel'>): ActionOutcome;
}

/** Decides when the seats' moves take effect. */
export interface TurnMode {
  /** What the move does is added to `entry`. */
  beginMove(game: Game, entry: MoveEntry): OrderTaker;
  /** A seat has forfeited or missed its deadline. Gives what was sent to the engine. */
  handToEngine(game: Game, seat: number): Promise<Step[]>;
  /** Runs once no seat is pending, before the engine ends the turn. After a crash it runs again. */
  closeTurn(game: Game, commit: (entry: Exclude<GameEntry, TurnEntry>) => Promise<void>): Promise<void>;
}
