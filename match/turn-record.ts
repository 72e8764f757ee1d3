import type { ChatMessage, Note } from '../seat/observation.ts';
import type { Relation } from '../seat/relations.ts';
import type { StandingOrders } from '../seat/standing-orders.ts';
import type { Counters } from './scoreboard.ts';

export type RelationChange = 'met' | 'agreed' | 'broken' | 'lapsed';

interface CityAt {
  city: string;
  size: number;
  x: number;
  y: number;
}

/** What happened in the world, fog aside. `seat` is who did it, or else whom it happened to. */
export type WorldEvent = { turn: number } & (
  | ({ kind: 'city_founded'; seat: number } & CityAt)
  /** `destroyed`: conquest razes a city of size 1. `peaceful`: it changed hands with the two not at war. */
  | ({ kind: 'city_captured'; seat: number; victim: number; destroyed: boolean; peaceful: boolean } & CityAt)
  /** Gone with no conqueror: starved, or disbanded. */
  | ({ kind: 'city_vanished'; seat: number } & CityAt)
  | {
      kind: 'combat';
      seat: number;
      victim: number;
      attacker: string;
      defender: string;
      won: boolean;
      x: number;
      y: number;
    }
  /** Killed in a battle against `by`; a whole stack may fall at once. */
  | { kind: 'unit_killed'; seat: number; by: number; unit: string }
  /** First contact is a change from `no_contact` to `war`. `by` is who broke a treaty. Format 1 has neither it nor `how`. */
  | { kind: 'relation'; seats: [number, number]; from: Relation; to: Relation; how?: RelationChange; by?: number }
  | { kind: 'eliminated'; seat: number }
);

export const SCORE_PARTS = ['citizens', 'technologies', 'wonders', 'units'] as const;

/** How an empire stands and is run. Format 1 has none of it. */
export interface EmpireState {
  /** The points from each source, which add up to the score. `units` is for those built and killed. */
  scoreParts: Record<(typeof SCORE_PARTS)[number], number>;
  citizens: number;
  techs: number;
  government: string;
  rates: { tax: number; luxury: number; science: number };
  /** Units that had no orders when the turn before closed. */
  idleUnits: number;
}

export interface SeatState extends Partial<EmpireState> {
  seat: number;
  score: number;
  cities: number;
  units: number;
  gold: number;
  /** Explored tiles. */
  known: number;
  alive: boolean;
}

export interface Start {
  seat: number;
  x: number;
  y: number;
  continent: number;
  /** Land tiles within five steps that are nearer to this start than to any other. */
  land: number;
}

/** The world as a turn opened, and all that happened since the previous record. */
export interface TurnRecord {
  turn: number;
  year: number;
  /** The state after the last turn, numbered one past it. */
  final: boolean;
  seats: SeatState[];
  events: WorldEvent[];
  chat: ChatMessage[];
  /** Who played each seat in the turn before: a challenger, or null for the engine's AI. Empty on turn 1. */
  playedBy: (string | null)[];
  /** What a resumed match carries over for a seat that keeps its challenger. */
  carried: {
    challenger: string;
    counters: Counters;
    notes: Note[];
    elimTurn?: number | undefined;
    standingOrders?: StandingOrders | undefined;
  }[];
  /** New cities whose names the engine cannot hold, by the placeholder that it knows them by. */
  cityNames: Record<string, string>;
  /** On turn 1 only. */
  starts?: Start[];
}

export const isOfFormat1 = ({ seats }: TurnRecord): boolean => seats[0]?.scoreParts === undefined;
