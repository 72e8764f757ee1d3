import type { Generations } from '../../match/access.ts';
import { type Counters, type DnfCause, NO_COUNTS, type Row } from '../../match/scoreboard.ts';
import type { SeatSpec } from '../../match/spec.ts';
import { LIMITS } from '../../seat/limits.ts';
import type { MoveAnswer } from '../../seat/move.ts';
import type { Note, Outcome } from '../../seat/observation.ts';
import { isAnchor, type Role } from '../../seat/seats.ts';
import { type MoveEntry, messagesSentIn, type OrdersEntry, type StoredOrder } from './journal-entries.ts';
import { Team } from './team.ts';

const ANSWERS_KEPT = 64;

const freshAllowance = () => ({ actions: 0, chat: 0, notes: 0, reports: 0, clockRestarts: 0, orderIds: 0 });

/** All that the barrier knows of a seat and the engine does not. It follows from the journal. */
export class SeatAccount {
  readonly spec: SeatSpec;
  readonly anchor: boolean;
  readonly team: Team;
  counters: Counters = { ...NO_COUNTS };
  notes: Note[] = [];
  elimTurn: number | undefined;
  /** Set once the seat has gone to the engine's AI for good, with its row as it stood then. */
  dnf: { cause: DnfCause; row: Omit<Row, 'rank'> } | undefined;
  /** `magic` lends the seat to the engine's AI for the next turn. */
  lent: 'next turn' | 'this turn' | undefined;
  ended = false;
  /** In a sealed turn, the orders that wait for the close. */
  stored: StoredOrder[] = [];
  /** What came of those of the turn before. */
  outcomes: Outcome[] = [];
  private outcomesOfThisTurn: Outcome[] = [];
  /** What it has used of this turn's limits. */
  used = freshAllowance();
  readonly answers = new Map<string, MoveAnswer>();
  readonly generations: Generations = {};
  readonly reported: NonNullable<Row['reported']> = {};
  readonly outages = new Set<Role>();
  /** In seconds. */
  graceUsed = 0;

  constructor(spec: SeatSpec) {
    this.spec = spec;
    this.anchor = isAnchor(spec.challenger);
    this.team = new Team(spec.protocols.defuser.communicationStyle);
  }

  get playedByEngine(): boolean {
    return this.anchor || this.dnf !== undefined || this.lent === 'this turn';
  }

  /** The turn waits for it. */
  get pending(): boolean {
    return !this.playedByEngine && !this.ended && this.elimTurn === undefined;
  }

  countMove(move: MoveEntry, turn: number): void {
    const { counters, used } = this;
    counters.actions += move.actions;
    counters.illegal += move.illegal;
    counters.lottery += move.lottery ?? 0;
    used.actions += Math.max(1, move.sent);
    used.chat += messagesSentIn(move);
    used.orderIds += move.stored?.length ?? 0;
    this.stored = [...this.stored, ...(move.stored ?? [])].filter(({ id }) => !move.dropped?.includes(id));
    used.notes += move.notes?.length ?? 0;
    used.clockRestarts++;
    this.outages.delete('defuser');
    this.notes = [...this.notes, ...(move.notes ?? []).map((text) => ({ turn, text }))].slice(-LIMITS.notesKept);
    if (move.exit) this.ended = true;
    if (move.exit === 'magic') {
      this.lent = 'next turn';
      counters.magic++;
    }
    if (move.repeat) this.answers.set(move.repeat.key, move.repeat.answer);
    if (this.answers.size > ANSWERS_KEPT) this.answers.delete(this.answers.keys().next().value ?? '');
  }

  noteCarriedOut({ results }: OrdersEntry): void {
    this.outcomesOfThisTurn = this.stored.map(({ action }, index) => ({ action, ok: false, ...results[index] }));
    this.stored = [];
  }

  /** `units` lived during the turn, and the engine controlled `delegated` of them at some moment. */
  closeTurn({ units, delegated }: { units: number; delegated: number }): void {
    if (!this.dnf) {
      this.counters.unitTurns += units;
      this.counters.delegatedUnitTurns += this.playedByEngine ? units : delegated;
    }
    this.lent = this.lent === 'next turn' ? 'this turn' : undefined;
    this.ended = false;
    this.outcomes = this.outcomesOfThisTurn;
    this.outcomesOfThisTurn = [];
    this.stored = [];
    this.used = freshAllowance();
  }
}
