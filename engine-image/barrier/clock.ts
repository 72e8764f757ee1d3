import { SEATS } from '../../seat/seats.ts';

const TICK_MS = 250;
/** A tick this late means that the barrier was stopped or starved. Answers this slow mean that its engine or disk is. */
export const STALL_MS = 1000;
/** Heartbeats come every second, so a longer gap means that their sender was away. */
const HEARTBEAT_GAP_MS = 2000;

export interface ClockOptions {
  turnDeadlineSeconds: number;
  outageGraceSeconds: number;
  /** Seats that can play only while the process that sends heartbeats is up. */
  needHeartbeat: readonly number[];
  /** Seats whose drivers are pods. The cluster may be to blame for their silence, so only `expire` ends their deadline. */
  needOperator?: readonly number[];
  /** True while requests wait for the barrier, so that no seat could play. */
  isStalled(): boolean;
  /** Called when a deadline or an outage's grace has run out. */
  onDue(): void;
}

export interface ClockState {
  turn: number;
  pending: readonly number[];
  paused: boolean;
  /** Seats whose driver has reported that its provider is down. */
  inOutage: readonly number[];
}

/** Milliseconds, of which those since the last heartbeat may yet be taken back. */
class Tally {
  confirmed = 0;
  unconfirmed = 0;
  isExpired = false;

  get seconds(): number {
    return (this.confirmed + this.unconfirmed) / 1000;
  }

  confirm(): void {
    this.confirmed += this.unconfirmed;
    this.unconfirmed = 0;
  }
}

/**
 * Each seat's deadline. It runs only while the barrier waits for that seat and the seat could have played. It counts
 * in short ticks, so that time in which meerkat itself was frozen, asleep or unreachable shows and is left out.
 */
export class Clock {
  /** Seats whose outage is stopping the clock now. */
  holding: number[] = [];
  private readonly seats = SEATS.map(() => ({ silent: new Tally(), waited: new Tally(), outage: new Tally() }));
  private readonly options: ClockOptions;
  private state: ClockState = { turn: 0, pending: [], paused: false, inOutage: [] };
  private lastTick = performance.now();
  private lastHeartbeat = performance.now();
  private readonly timer: NodeJS.Timeout;

  constructor(options: ClockOptions) {
    this.options = options;
    this.timer = setInterval(() => this.tick(), TICK_MS);
  }

  /** Pending seats whose deadline has surely passed. */
  get overdue(): number[] {
    const limit = this.options.turnDeadlineSeconds * 1000;
    return this.running.filter((seat) => {
      const { confirmed = 0, isExpired } = this.seats[seat]?.silent ?? {};
      return this.options.needOperator?.includes(seat) ? isExpired : confirmed >= limit;
    });
  }

  secondsLeft(seat: number): number {
    return Math.max(0, this.options.turnDeadlineSeconds - (this.seats[seat]?.silent.seconds ?? 0));
  }

  secondsWaited(seat: number): number {
    return this.seats[seat]?.waited.seconds ?? 0;
  }

  restart(seat: number): void {
    this.advance();
    Object.assign(this.seats[seat] ?? {}, { silent: new Tally() });
  }

  /** The operator has found nothing wrong with this seat's pods. It does nothing to a seat that has time left. */
  expire(seat: number): void {
    const silent = this.seats[seat]?.silent;
    if (silent && this.secondsLeft(seat) === 0) silent.isExpired = true;
  }

  /** The process through which some seats play is up, and was so since its last heartbeat unless that is long ago. */
  heartbeat(): void {
    this.advance();
    for (const tallies of this.seats) for (const tally of Object.values(tallies)) tally.confirm();
    this.lastHeartbeat = performance.now();
  }

  follow(state: ClockState): void {
    this.advance();
    if (state.turn !== this.state.turn) {
      for (const tallies of this.seats) Object.assign(tallies, { silent: new Tally(), waited: new Tally() });
    }
    this.state = state;
    this.holding = state.inOutage.filter((seat) => state.pending.includes(seat) && this.hasGrace(seat));
  }

  stop(): void {
    clearInterval(this.timer);
  }

  private get running(): readonly number[] {
    return this.state.paused || this.holding.length > 0 ? [] : this.state.pending;
  }

  private hasGrace(seat: number): boolean {
    return (this.seats[seat]?.outage.confirmed ?? 0) < this.options.outageGraceSeconds * 1000;
  }

  private tick(): void {
    this.advance();
    if (this.options.isStalled()) return;
    if (this.overdue.length > 0 || !this.holding.every((seat) => this.hasGrace(seat))) this.options.onDue();
  }

  private advance(): void {
    const now = performance.now();
    const elapsed = now - this.lastTick;
    this.lastTick = now;
    const counted = elapsed > STALL_MS || this.options.isStalled() ? 0 : elapsed;
    const { running } = this;
    this.seats.forEach(({ silent, waited, outage }, seat) => {
      if (running.includes(seat)) for (const tally of [silent, waited]) tally.unconfirmed += counted;
      if (!this.state.paused && this.holding.includes(seat)) outage.unconfirmed += counted;
      for (const tally of [silent, waited, outage]) {
        if (!this.options.needHeartbeat.includes(seat)) tally.confirm();
        else if (now - this.lastHeartbeat > HEARTBEAT_GAP_MS) tally.unconfirmed = 0;
      }
    });
  }
}
