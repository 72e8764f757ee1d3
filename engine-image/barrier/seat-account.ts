import type { Generations } from '../../match/access.ts';
import { type Counters, type DnfCause, NO_COUNTS, type Row } from '../../match/scoreboard.ts';
import type { SeatSpec } from '../../match/spec.ts';
import { LIMITS } from '../../seat/limits.ts';
import type { MoveAnswer } from '../../seat/move.ts';
import type { Note } from '../../seat/observation.ts';
import { isAnchor, type Role } from '../../seat/seats.ts';
import type { MoveEntry } from './journal-entries.ts';
import { Team } from './team.ts';

const ANSWERS_KEPT = 64;

const freshAllowance = () => ({ actions: 0, chat: 0, notes: 0, reports: 0, clockRestarts: 0 });

/** All that the barrier knows of a seat and the engine does not. It follows from the journal. */
export class SeatAccount {
  readonly order: SeatSpec;
  readonly anchor: boolean;
  readonly team: Team;
  counters: Counters = { ...NO_COUNTS };
  notes: Note[] = [];
  elimTurn: number | undefined;
  /** With its row as it stood at the hand-off. */
  dnf: { cause: DnfCause; row: Omit<Row, 'rank'> } | undefined;
  /** `magic` lends the seat to the engine's AI for the next turn. */
  lent: 'next turn' | 'this turn' | undefined;
  ended = false;
  /** What it has used of this turn's limits. */
  used = freshAllowance();
  readonly answers = new Map<string, MoveAnswer>();
  readonly generations: Generations = {};
  readonly reported: NonNullable<Row['reported']> = {};
  readonly outages = new Set<Role>();

  constructor(order: SeatSpec) {
    this.order = order;
    this.anchor = isAnchor(order.challenger);
    this.team = new Team(order.protocols.defuser.communicationStyle);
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
    used.chat += move.chat?.length ?? 0;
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

  /** `units` lived during the turn, and the engine controlled `delegated` of them at some moment. */
  closeTurn({ units, delegated }: { units: number; delegated: number }): void {
    if (!this.dnf) {
      this.counters.unitTurns += units;
      this.counters.delegatedUnitTurns += this.playedByEngine ? units : delegated;
    }
    this.lent = this.lent === 'next turn' ? 'this turn' : undefined;
    this.ended = false;
    this.used = freshAllowance();
  }
}
