import type { ChatMessage } from '../../seat/observation.ts';
import type { PlayerRecord, Usage } from '../../seat/report.ts';
import type { Role } from '../../seat/seats.ts';
import type { Manifest } from '../manifest.ts';
import type { Row, Scoreboard } from '../scoreboard.ts';
import type { SeatSpec } from '../spec.ts';
import type { SeatState, Start, WorldEvent } from '../turn-record.ts';

/** Each format is verified by its own rules, in match/formats. */
export const RECAP_FORMAT = 2;

export const MOMENT_KINDS = [
  'city_founded',
  'city_captured',
  'city_lost',
  'attack',
  'units_lost',
  'score_swing',
  'lead_change',
  'eliminated',
  'victory',
  'war',
  'say',
  'dnf',
] as const;
type MomentKind = (typeof MOMENT_KINDS)[number];

export interface Moment {
  /** The turn during which it happened. */
  turn: number;
  /** The first entry of the history, and so the first frame, that shows it. */
  shownOn: number;
  kind: MomentKind;
  seat: number;
  /** Who was playing the seat at the time. */
  challenger: string;
  text: string;
  /** From 1 to 100. */
  weight: number;
  /** Whom it was done to. */
  victim?: number | undefined;
  /** Who did it, where `seat` suffered it. */
  by?: number | undefined;
  city?: string;
  x?: number;
  y?: number;
}

/** Turns in a row that one player held a seat. */
export interface Stint {
  from: number;
  to: number;
  /** Null for the engine's AI. */
  challenger: string | null;
}

/** One driver's own word, which meerkat cannot check. */
export interface Reported {
  player?: PlayerRecord | undefined;
  usage?: Usage | undefined;
  /** A file of the match directory. */
  transcript?: string | undefined;
  /** The compressed file in the match directory. */
  transcriptFile?: string;
}

export interface RecapSeat extends SeatSpec {
  seat: number;
  player: string;
  colour: string;
  start: Omit<Start, 'seat'> | null;
  playedBy: Stint[];
  reportedByDriver: Partial<Record<Role, Reported>>;
}

export interface HistoryEntry {
  turn: number;
  year: number;
  /** The state after the last turn, numbered one past it. */
  final?: true;
  seats: SeatState[];
}

/** It holds the match's whole spec, with the turn limit as `turnLimit` and more about each seat. */
export interface Recap
  extends Omit<Manifest, 'id' | 'turns' | 'seats'>,
    Pick<Scoreboard, 'match' | 'phase' | 'done' | 'ending' | 'error'> {
  /** The length of `history`. */
  turns: number;
  turnLimit: number;
  standings: Row[];
  seats: RecapSeat[];
  history: HistoryEntry[];
  moments: Moment[];
  /** Every change of diplomatic state. */
  relations: Omit<Extract<WorldEvent, { kind: 'relation' }>, 'kind'>[];
  chat: ChatMessage[];
  media: { world: string; seats: string[] };
}
