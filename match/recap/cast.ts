import { ANCHOR, isAnchor, playerName } from '../../seat/seats.ts';
import type { Row } from '../scoreboard.ts';
import type { TurnRecord } from '../turn-record.ts';
import type { Recap, RecapSeat, Stint } from './format.ts';

/** Who played one seat, turn by turn. */
export function stintsOf(records: readonly TurnRecord[], seat: number): Stint[] {
  const stints: Stint[] = [];
  for (const { turn, playedBy } of records) {
    const challenger = playedBy[seat];
    if (challenger === undefined) continue;
    const last = stints.at(-1);
    if (last?.challenger === challenger) last.to = turn - 1;
    else stints.push({ from: turn - 1, to: turn - 1, challenger });
  }
  return stints;
}

/** Names the seats in a story. Before a resume, a seat may have had another challenger. */
export class Cast {
  protected readonly seats: readonly RecapSeat[];
  private readonly resumedTurn: number;

  constructor({ seats, resumedTurn = 0 }: Pick<Recap, 'seats' | 'resumedTurn'>) {
    this.seats = seats;
    this.resumedTurn = resumedTurn;
  }

  challenger(seat: number, turn: number): string {
    const { challenger = ANCHOR, playedBy = [] } = this.seats[seat] ?? {};
    if (turn >= this.resumedTurn) return challenger;
    return playedBy.findLast((stint) => stint.from <= turn && stint.challenger !== null)?.challenger ?? ANCHOR;
  }

  /** The challenger, with the player's name where two seats have the same one. */
  name(seat: number, turn: number): string {
    const challenger = this.challenger(seat, turn);
    const shared = this.seats.some((other) => other.seat !== seat && this.challenger(other.seat, turn) === challenger);
    return shared ? `${challenger} (${playerName(seat)})` : challenger;
  }
}

/** Names whoever acted. What the engine did in a seat, after a DNF or under `magic`, is not its challenger's doing. */
export class Actors extends Cast {
  private readonly standings: readonly Row[];

  constructor(recap: Pick<Recap, 'seats' | 'resumedTurn' | 'standings'>) {
    super(recap);
    this.standings = recap.standings;
  }

  override name(seat: number, turn: number): string {
    return this.isTakenOver(seat, turn) ? `the engine's AI (${playerName(seat)})` : super.name(seat, turn);
  }

  actor(seat: number, turn: number): string {
    return this.isTakenOver(seat, turn) ? ANCHOR : this.challenger(seat, turn);
  }

  isTakenOver(seat: number, turn: number): boolean {
    const stint = this.seats[seat]?.playedBy.find(({ from, to }) => from <= turn && turn <= to);
    const dnfTurn = this.standings.find((row) => row.seat === seat)?.dnfTurn ?? Number.POSITIVE_INFINITY;
    return !isAnchor(this.challenger(seat, turn)) && (stint?.challenger === null || turn >= dnfTurn);
  }
}
