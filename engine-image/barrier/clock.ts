import { SEATS } from '../../seat/seats.ts';

class Stopwatch {
  private banked = 0;
  private since: number | undefined;

  get seconds(): number {
    return (this.banked + (this.since === undefined ? 0 : performance.now() - this.since)) / 1000;
  }

  run(running: boolean): void {
    this.banked = this.seconds * 1000;
    this.since = running ? performance.now() : undefined;
  }

  reset(): void {
    this.banked = 0;
    if (this.since !== undefined) this.since = performance.now();
  }
}

export interface ClockState {
  turn: number;
  pending: readonly number[];
  paused: boolean;
  /** Seats whose driver has reported that its provider is down. */
  inOutage: readonly number[];
}

/** Each seat's deadline. It runs only while the barrier waits for that seat and nothing has stopped the clock. */
export class Clock {
  /** Seats whose outage is stopping the clock now. */
  holding: number[] = [];
  private readonly watches = SEATS.map(() => ({
    silent: new Stopwatch(),
    waited: new Stopwatch(),
    outage: new Stopwatch(),
  }));
  private readonly limits: { turnDeadlineSeconds: number; outageGraceSeconds: number };
  private readonly onDue: () => void;
  private turn = 0;
  private timer: NodeJS.Timeout | undefined;

  /** `onDue` is called when a deadline or an outage's grace may have run out. */
  constructor(limits: Clock['limits'], onDue: () => void) {
    this.limits = limits;
    this.onDue = onDue;
  }

  secondsLeft(seat: number): number {
    return Math.max(0, this.limits.turnDeadlineSeconds - (this.watches[seat]?.silent.seconds ?? 0));
  }

  secondsWaited(seat: number): number {
    return this.watches[seat]?.waited.seconds ?? 0;
  }

  restart(seat: number): void {
    this.watches[seat]?.silent.reset();
  }

  follow({ turn, pending, paused, inOutage }: ClockState): void {
    const graceLeft = (seat: number): number =>
      this.limits.outageGraceSeconds - (this.watches[seat]?.outage.seconds ?? 0);
    this.holding = inOutage.filter((seat) => pending.includes(seat) && graceLeft(seat) > 0);
    const running = paused || this.holding.length > 0 ? [] : pending;
    this.watches.forEach(({ silent, waited, outage }, seat) => {
      if (turn !== this.turn) for (const watch of [silent, waited]) watch.reset();
      silent.run(running.includes(seat));
      waited.run(running.includes(seat));
      outage.run(!paused && this.holding.includes(seat));
    });
    this.turn = turn;
    this.stop();
    const due = paused ? [] : [...running.map((seat) => this.secondsLeft(seat)), ...this.holding.map(graceLeft)];
    if (due.length > 0) this.timer = setTimeout(this.onDue, Math.ceil(1000 * Math.min(86_400, ...due)));
  }

  stop(): void {
    clearTimeout(this.timer);
  }
}
