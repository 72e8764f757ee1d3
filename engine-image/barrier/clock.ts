import { SEATS } from '../../seat/seats.ts';

const TICK_MS = 500;
/** So long between ticks means that the barrier was stopped or starved. Answers this slow mean that its engine or disk is. */
export const STALL_MS = 1000;
/** Heartbeats come every second, so a longer gap means that their sender was away. */
const HEARTBEAT_GAP_MS = 2000;
/** A recovery gives a seat back at most this much of its grace, and at most a tenth. */
const SAVE_GRACE_SECONDS = 10;

export interface ClockOptions {
  turnDeadlineSeconds: number;
  outageGraceSeconds: number;
  /** Seats that can play only while the process that sends heartbeats is up. */
  needHeartbeat: readonly number[];
  /** Seats whose drivers are pods. The cluster may be to blame for their silence, so only `expire` ends their deadline. */
  needOperator?: readonly number[];
  /** True while requests wait for the barrier, so that no seat could play. */
  isStalled(): boolean;
  /** Called when a deadline or an outage's grace has run out, or there is `unsavedGrace`. */
  onDue(): void;
}

export interface ClockState {
  turn: number;
  pending: readonly number[];
  paused: boolean;
  /** Seats whose driver has reported that its provider is down. */
  inOutage: readonly number[];
  /** Those of them that stop the clock past the grace too, which parks the match. */
  mayPark?: readonly number[];
  /** By seat, the seconds of grace that the journal has as used. */
  graceUsed?: readonly number[];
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
  /** Those of them that are past the grace. */
  parked: number[] = [];
  /** `outage` is all the grace that it has used, and `down` the length of its present outage. */
  private readonly seats = SEATS.map(() => ({
    silent: new Tally(),
    waited: new Tally(),
    outage: new Tally(),
    down: new Tally(),
  }));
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

  /** The seats that have used notably more grace than the journal has, with their totals. */
  get unsavedGrace(): { seat: number; seconds: number }[] {
    const grace = this.options.outageGraceSeconds;
    const step = Math.min(SAVE_GRACE_SECONDS, grace / 10);
    return this.seats
      .map(({ outage }, seat) => ({ seat, seconds: Math.floor(outage.confirmed) / 1000 }))
      .filter(({ seat, seconds }) => {
        const saved = this.state.graceUsed?.[seat] ?? seconds;
        return seconds > saved + step || (saved < grace && seconds >= grace);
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
    this.seats.forEach((tallies, seat) => {
      tallies.outage.confirmed = Math.max(tallies.outage.confirmed, 1000 * (state.graceUsed?.[seat] ?? 0));
      if (!this.mayPark(seat)) tallies.down = new Tally();
    });
    const waiting = state.inOutage.filter((seat) => state.pending.includes(seat));
    this.holding = waiting.filter((seat) => this.mayPark(seat) || this.hasGrace(seat));
    this.parked = this.holding.filter((seat) => !this.hasGrace(seat));
  }

  stop(): void {
    clearInterval(this.timer);
  }

  private get running(): readonly number[] {
    return this.state.paused || this.holding.length > 0 ? [] : this.state.pending;
  }

  private mayPark(seat: number): boolean {
    return this.state.mayPark?.includes(seat) ?? false;
  }

  private outageTally(seat: number): Tally {
    return this.seats[seat]?.[this.mayPark(seat) ? 'down' : 'outage'] ?? new Tally();
  }

  private hasGrace(seat: number): boolean {
    return this.outageTally(seat).confirmed < this.options.outageGraceSeconds * 1000;
  }

  private tick(): void {
    this.advance();
    if (this.options.isStalled()) return;
    const graceRanOut = this.holding.some((seat) => !this.hasGrace(seat) && !this.parked.includes(seat));
    if (this.overdue.length > 0 || graceRanOut || this.unsavedGrace.length > 0) this.options.onDue();
  }

  private advance(): void {
    const now = performance.now();
    const elapsed = now - this.lastTick;
    this.lastTick = now;
    const counted = elapsed > STALL_MS || this.options.isStalled() ? 0 : elapsed;
    const { running } = this;
    this.seats.forEach(({ silent, waited, outage, down }, seat) => {
      if (running.includes(seat)) for (const tally of [silent, waited]) tally.unconfirmed += counted;
      if (!this.state.paused && this.holding.includes(seat)) this.outageTally(seat).unconfirmed += counted;
      for (const tally of [silent, waited, outage, down]) {
        if (!this.options.needHeartbeat.includes(seat)) tally.confirm();
        else if (now - this.lastHeartbeat > HEARTBEAT_GAP_MS) tally.unconfirmed = 0;
      }
    });
  }
}
