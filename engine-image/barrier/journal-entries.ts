import type { DnfCause } from '../../match/scoreboard.ts';
import type { LoggedAction } from '../../match/seat-log.ts';
import type { ActionOf } from '../../seat/actions.ts';
import type { ActionResult, MoveAnswer } from '../../seat/move.ts';
import type { Observation } from '../../seat/observation.ts';
import type { PlayerRecord, Usage } from '../../seat/report.ts';
import type { Role } from '../../seat/seats.ts';
import type { WakeReason } from '../../seat/standing-orders.ts';
import type { SeatOrder } from './standing/orders.ts';
import type { PlanChanges } from './standing/plans.ts';

/** What went to the engine: a seat's requests, as the base64 of their bytes, or a change of who plays it. */
export type Step = { seat: number; requests: string[] } | { seat: number; ai: boolean };

/** An action of a sealed turn that waits for the close. */
export interface StoredOrder {
  /** Counts from 1 for each seat and turn. */
  id: number;
  action: SeatOrder | ActionOf<'say'>;
  /** The tile on which the unit must stand by then, for an order whose meaning depends on it. */
  from?: number;
  /** Where a walk should leave the unit this turn. */
  stop?: { tile: number; movesLeft: number; arrived: boolean };
  /** The unit that an attack outside a city is meant for, and the odds that the seat accepted. */
  target?: { unit: number; winChance: number };
}

/** What one seat's actions did to the world. */
interface Effects {
  seat: number;
  steps: Step[];
  chat?: { to: number | null; text: string }[];
  cityNames?: Record<string, string>;
  plans?: PlanChanges;
}

export interface MoveEntry extends Effects {
  type: 'move';
  /** Actions sent; then those accepted and refused, as the scoreboard counts them. */
  sent: number;
  actions: number;
  illegal: number;
  /** One for each action sent. A journal of format 1 has none. */
  log?: LoggedAction[];
  lottery?: number;
  notes?: string[];
  /** In a sealed turn: the orders that it added, and the ids of those that it replaced or cancelled. */
  stored?: StoredOrder[];
  dropped?: number[];
  exit?: 'end_turn' | 'magic' | 'forfeit';
  /** The most turns that the seat passes after this one. */
  sleep?: number;
  /** Kept for a repeat of the same Idempotency-Key. */
  repeat?: { key: string; answer: MoveAnswer };
}

export const messagesSentIn = ({ chat = [], stored = [] }: MoveEntry): number =>
  chat.length + stored.filter(({ action }) => action.type === 'say').length;

/** One seat's stored orders, carried out as a sealed turn closes. */
export interface OrdersEntry extends Effects {
  type: 'orders';
  /** One for each stored order. */
  results: ActionResult[];
}

/** Closes one turn and opens the next, or ends the game. The first one only opens. */
export interface TurnEntry {
  type: 'turn';
  steps: Step[];
  /** Absent if no seat had standing orders or slept. */
  opening?: Opening | undefined;
  /** A digest of the world as it then stands. */
  state: string;
}

export interface SeatOpening {
  seat: number;
  plans?: PlanChanges;
  reports?: Observation['events'];
  /** Why its sleep ends. A seat that sleeps on has none. */
  woke?: WakeReason[];
}

/** What standing orders did as a turn began, and who woke. */
export interface Opening {
  steps: Step[];
  seats: SeatOpening[];
}

/** Everything that changes a match, in its one order. */
export type GameEntry =
  | MoveEntry
  | OrdersEntry
  | TurnEntry
  | { type: 'dnf'; seat: number; cause: DnfCause; steps: Step[] }
  | { type: 'message'; seat: number; role: Role; text: string; key?: string }
  | {
      type: 'report';
      seat: number;
      role: Role;
      usage?: Usage | undefined;
      outage?: boolean | undefined;
      player?: PlayerRecord | undefined;
    }
  /** All the outage grace that the seat has used, so that a recovery does not give it back. */
  | { type: 'grace'; seat: number; seconds: number }
  | { type: 'pause'; paused: boolean }
  | { type: 'handover'; seat: number; role: Role; generation: number };

/** The barrier's own starts and clean stops, from which a crash loop shows. */
export type LifeEntry = { type: 'start' | 'stop'; at: string };

/** `turn` is the turn that was open once the entry had been applied. */
export type JournalEntry = (GameEntry | LifeEntry) & { turn: number };
