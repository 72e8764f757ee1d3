import { type SeatClient, SeatOver, unlessOvertaken } from '../../seat/client.ts';

/** How long a role has for its model calls. */
export interface Clock {
  /** The longest that a call may be silent. */
  readonly callSeconds: number;
  /** Whether a wait this long would end before the seat's deadline. */
  hasTimeFor(seconds: number): boolean;
  /** Restarts the deadline if some of it has been used. Undefined if there was no need. */
  renew(): Promise<void> | undefined;
  /** Throws SeatOver when there is nothing left to play for. */
  checkSeat(): Promise<void>;
}

/** Shares of the deadline. A silence starts within the first, so a hang is seen and reported with time to spare. */
const RENEW_AFTER = 0.1;
const LONGEST_CALL = 0.8;
const SAFE = 0.95;

function throwIf(isOver: boolean): void {
  if (isOver) throw new SeatOver(409, 'the seat is over');
}

/** The defuser's deadline in one turn. Moves and messages restart it. */
export class TurnClock implements Clock {
  readonly callSeconds: number;
  private readonly client: SeatClient;
  private readonly turn: number;
  private readonly deadlineSeconds: number;
  private startedAt = performance.now();

  constructor(client: SeatClient, turn: number, deadlineSeconds: number) {
    this.client = client;
    this.turn = turn;
    this.deadlineSeconds = Math.max(1, deadlineSeconds);
    this.callSeconds = this.deadlineSeconds * LONGEST_CALL;
  }

  private get elapsedSeconds(): number {
    return (performance.now() - this.startedAt) / 1000;
  }

  restarted(): void {
    this.startedAt = performance.now();
  }

  hasTimeFor(seconds: number): boolean {
    return this.elapsedSeconds + seconds < this.deadlineSeconds * SAFE;
  }

  /** Lookups, unusable answers and long thoughts send no move, so an empty one stands in for them. */
  renew(): Promise<void> | undefined {
    if (this.elapsedSeconds < this.deadlineSeconds * RENEW_AFTER) return undefined;
    this.restarted();
    return this.client.move({ turn: this.turn, actions: [] }).then(() => {}, unlessOvertaken);
  }

  async checkSeat(): Promise<void> {
    const { done, alive } = await this.client.observe();
    throwIf(done || !alive);
  }

  /** Seconds since the last restart by the barrier's count, which stands still in a pause or an outage. */
  async countedSeconds(): Promise<number> {
    return this.deadlineSeconds - (await this.client.observe()).deadlineSeconds;
  }
}

export const NO_DEADLINE: Clock = {
  callSeconds: Number.POSITIVE_INFINITY,
  hasTimeFor: () => true,
  renew: () => undefined,
  checkSeat: async () => {},
};

/** An expert has no deadline: its defuser plays on without it. */
export function expertClock(client: SeatClient): Clock {
  return {
    ...NO_DEADLINE,
    checkSeat: async () => throwIf((await client.readMessages({ after: Number.MAX_SAFE_INTEGER })).done),
  };
}
