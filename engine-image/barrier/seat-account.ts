import type { Generations } from '../../match/access.ts';
import { type Counters, type DnfCause, NO_COUNTS, type Row } from '../../match/scoreboard.ts';
import type { SeatSpec } from '../../match/spec.ts';
import { LIMITS } from '../../seat/limits.ts';
import type { MoveAnswer } from '../../seat/move.ts';
import type { Note, Observation, Outcome } from '../../seat/observation.ts';
import { isAnchor, type Role } from '../../seat/seats.ts';
import { hasStandingOrders, NO_STANDING_ORDERS } from '../../seat/standing-orders.ts';
import {
  type MoveEntry,
  messagesSentIn,
  type OrdersEntry,
  type SeatOpening,
  type StoredOrder,
} from './journal-entries.ts';
import { withChanges } from './standing/plans.ts';
import { Team } from './team.ts';

const ANSWERS_KEPT = 64;
const REPORTS_KEPT = 200;

const freshAllowance = () => ({ actions: 0, chat: 0, notes: 0, reports: 0, clockRestarts: 0, orderIds: 0 });

export interface Sleep {
  /** The turn that the seat ended, and the one on which it wakes at the latest. */
  since: number;
  until: number;
  lastTeamMessage: number;
}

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
  sleep: Sleep | undefined;
  /** Why its sleep has ended, until it ends this turn. */
  woke: Observation['woke'];
  standingOrders = NO_STANDING_ORDERS;
  /** What its standing orders have met with since it last ended a turn. */
  planReports: Observation['events'] = [];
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

  /** It has standing orders to carry out, or a sleep to decide on, before a turn opens. */
  get hasPlans(): boolean {
    return this.sleep !== undefined || hasStandingOrders(this.standingOrders);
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
    this.standingOrders = withChanges(this.standingOrders, move.plans);
    if (move.exit) this.endTurn(turn, move.sleep);
    if (move.exit === 'magic') {
      this.lent = 'next turn';
      counters.magic++;
    }
    if (move.repeat) this.answers.set(move.repeat.key, move.repeat.answer);
    if (this.answers.size > ANSWERS_KEPT) this.answers.delete(this.answers.keys().next().value ?? '');
  }

  noteOpening({ plans, reports = [], woke }: Partial<SeatOpening> = {}): void {
    this.standingOrders = withChanges(this.standingOrders, plans);
    this.planReports = [...this.planReports, ...reports].slice(-REPORTS_KEPT);
    if (!this.sleep) return;
    if (woke) [this.woke, this.sleep] = [{ since: this.sleep.since, reasons: woke }, undefined];
    else this.ended = true;
  }

  noteCarriedOut({ results, plans }: OrdersEntry): void {
    this.standingOrders = withChanges(this.standingOrders, plans);
    this.outcomesOfThisTurn = this.stored.map(({ action }, index) => ({ action, ok: false, ...results[index] }));
    this.stored = [];
  }

  /** `units` lived during the turn, and the engine controlled `delegated` of them at some moment. */
  closeTurn(turn: number, { units, delegated }: { units: number; delegated: number }): void {
    if (!this.dnf) {
      this.counters.unitTurns += units;
      this.counters.delegatedUnitTurns += this.playedByEngine ? units : delegated;
    }
    this.lent = this.lent === 'next turn' ? 'this turn' : undefined;
    this.ended = false;
    if (this.playedByEngine) this.standingOrders = { ...this.standingOrders, units: [] };
    // A sleeper has yet to see what came of its last orders.
    if ((this.sleep?.since ?? turn) === turn) this.outcomes = this.outcomesOfThisTurn;
    this.outcomesOfThisTurn = [];
    this.stored = [];
    this.used = freshAllowance();
  }

  private endTurn(turn: number, turnsAsleep = 0): void {
    const lastTeamMessage = this.team.messages.at(-1)?.id ?? 0;
    this.ended = true;
    this.sleep = turnsAsleep > 0 ? { since: turn, until: turn + turnsAsleep + 1, lastTeamMessage } : undefined;
    this.woke = undefined;
    this.planReports = [];
  }
}
