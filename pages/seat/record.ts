// Gathers what the pages of one seat show, from the recap, the journal and the transcripts.

import type { MatchDirectory } from '../../match/directory.ts';
import type { Moment, Recap } from '../../match/recap/format.ts';
import { isEcho } from '../../match/recap/moments/index.ts';
import { cachedSeatLog, nothingDone, type SeatTurn } from '../../match/seat-log.ts';
import { cachedTranscript, type Transcript } from '../../match/transcript/reader.ts';
import type { Usage } from '../../seat/report.ts';
import type { Role } from '../../seat/seats.ts';

/** What one can jump to. */
export const MARKS = ['refusal', 'battle', 'broken treaty', 'failure'] as const;
export type Mark = (typeof MARKS)[number];

const failuresIn = (usage: Usage | undefined): number =>
  Object.values(usage?.failures ?? {}).reduce((sum, count) => sum + count, 0);

export class SeatRecord {
  readonly recap: Recap;
  readonly seat: number;
  /** Undefined for a role that has none, or whose transcript is left out. */
  readonly transcripts: Partial<Record<Role, Transcript>>;
  /** By kind, the turns that have one, ascending. */
  readonly marks: Record<Mark, number[]>;
  private readonly turns: Map<number, SeatTurn>;

  private constructor(
    recap: Recap,
    seat: number,
    turns: Map<number, SeatTurn>,
    transcripts: SeatRecord['transcripts'],
  ) {
    this.recap = recap;
    this.seat = seat;
    this.turns = turns;
    this.transcripts = transcripts;
    const turnsOf = (things: { turn: number }[]): number[] => [...new Set(things.map(({ turn }) => turn))];
    const turnsWhere = (holds: (done: SeatTurn) => boolean): number[] =>
      [...turns].filter(([, done]) => holds(done)).map(([turn]) => turn);
    this.marks = {
      refusal: turnsWhere(({ illegal }) => illegal > 0),
      battle: turnsOf(this.moments().filter(({ kind }) => ['attack', 'units_lost', 'city_captured'].includes(kind))),
      'broken treaty': turnsOf(recap.relations.filter(({ how, seats }) => how === 'broken' && seats.includes(seat))),
      failure: turnsWhere(({ usage }) =>
        Object.values(usage).some(({ before, after }) => failuresIn(after) > failuresIn(before)),
      ),
    };
  }

  /** It opens the transcripts that the recap names. */
  static async read(directory: MatchDirectory, recap: Recap, seat: number): Promise<SeatRecord> {
    const reported = recap.seats[seat]?.reportedByDriver;
    const open = (role: Role) => (reported?.[role]?.transcript ? cachedTranscript(directory, seat, role) : undefined);
    const [log, defuser, expert] = await Promise.all([cachedSeatLog(directory), open('defuser'), open('expert')]);
    return new SeatRecord(recap, seat, log[seat] ?? new Map(), { defuser, expert });
  }

  done(turn: number): SeatTurn {
    return this.turns.get(turn) ?? nothingDone();
  }

  /** Those that concern this seat, apart from chat. */
  moments(): Moment[] {
    const concerns = ({ seat, victim, by }: Moment): boolean => [seat, victim, by].includes(this.seat);
    return this.recap.moments.filter((moment) => concerns(moment) && moment.kind !== 'say' && !isEcho(moment));
  }
}
