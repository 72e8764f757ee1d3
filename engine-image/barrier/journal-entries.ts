import type { DnfCause } from '../../match/scoreboard.ts';
import type { MoveAnswer } from '../../seat/move.ts';
import type { Usage } from '../../seat/report.ts';
import type { Role } from '../../seat/seats.ts';

/** What went to the engine: a seat's requests, as the base64 of their bytes, or a change of who plays it. */
export type Step = { seat: number; requests: string[] } | { seat: number; ai: boolean };

export interface MoveEntry {
  type: 'move';
  seat: number;
  steps: Step[];
  /** Actions sent; then those accepted and refused, as the scoreboard counts them. */
  sent: number;
  actions: number;
  illegal: number;
  lottery?: number;
  chat?: { to: number | null; text: string }[];
  notes?: string[];
  cityNames?: Record<string, string>;
  exit?: 'end_turn' | 'magic' | 'forfeit';
  /** Kept for a repeat of the same Idempotency-Key. */
  repeat?: { key: string; answer: MoveAnswer };
}

/** Closes one turn and opens the next, or ends the game. The first one only opens. */
export interface TurnEntry {
  type: 'turn';
  steps: Step[];
  /** A digest of the world as it then stands. */
  state: string;
}

/** Everything that changes a match, in its one order. */
export type GameEntry =
  | MoveEntry
  | TurnEntry
  | { type: 'dnf'; seat: number; cause: DnfCause; steps: Step[] }
  | { type: 'message'; seat: number; role: Role; text: string; key?: string }
  | { type: 'report'; seat: number; role: Role; usage?: Usage | undefined; outage?: boolean | undefined }
  | { type: 'pause'; paused: boolean }
  | { type: 'handover'; seat: number; role: Role; generation: number };

/** The barrier's own starts and clean stops, from which a crash loop shows. */
export type LifeEntry = { type: 'start' | 'stop'; at: string };

/** `turn` is the turn that was open once the entry had been applied. */
export type JournalEntry = (GameEntry | LifeEntry) & { turn: number };
