import * as z from 'zod';
import { usageSchema } from '../seat/report.ts';
import { ANCHOR, isAnchor, playerName, ROLES, SEATS } from '../seat/seats.ts';
import { type countersSchema, type DNF_CAUSES, standingSchema } from '../seat/standings.ts';
import type { MatchSpec } from './spec.ts';

const int = z.int();

export const PHASES = ['Pending', 'Running', 'Recovering', 'Finished', 'Failed'] as const;
export type Phase = (typeof PHASES)[number];

export type DnfCause = (typeof DNF_CAUSES)[number];

export type Counters = z.output<typeof countersSchema>;

export const NO_COUNTS: Readonly<Counters> = {
  actions: 0,
  illegal: 0,
  stalls: 0,
  delegatedUnitTurns: 0,
  unitTurns: 0,
  magic: 0,
  lottery: 0,
};

const rowSchema = standingSchema.extend({
  reported: z.partialRecord(z.enum(ROLES), usageSchema).optional().describe("The drivers' own word."),
});
export type Row = z.output<typeof rowSchema>;

/** How a seat played, up to its end or its DNF. */
const styleSchema = z.object({
  citiesFounded: int,
  technologies: int,
  attacks: int,
  treatiesBroken: int,
  refusals: z.record(z.string(), int).describe('Illegal actions, by code.'),
});
export type SeatStyle = z.output<typeof styleSchema>;

export const scoreboardSchema = z.object({
  match: z.string(),
  scenario: z.string(),
  phase: z.enum(PHASES),
  turn: int,
  turns: int,
  done: z.boolean(),
  error: z.string().optional(),
  ending: z.enum(['turn_limit', 'conquest']).optional(),
  paused: z.boolean(),
  outage: z.array(int).describe('Seats whose reported provider outage is stopping the clock.'),
  parked: z.array(int).optional().describe("Those of them whose outage has outlasted an experiment's grace."),
  recoveries: int,
  seatsPending: z.array(z.string()),
  waiting: z
    .array(
      z.object({
        seat: int,
        seconds: int.describe('Waited this turn.'),
        deadlineSeconds: int.describe('Left before DNF.'),
      }),
    )
    .describe('The pending seats again, with their clocks.'),
  rank: z.array(rowSchema),
  styles: z.array(styleSchema).optional().describe('By seat, once the match has finished.'),
  resumedFrom: z.string().optional(),
  resumedTurn: int.optional(),
});
export type Scoreboard = z.output<typeof scoreboardSchema>;

/** The scoreboard of a match that has not reached its first turn. */
export function blankScoreboard(match: {
  id: string;
  scenario?: string;
  turns?: number;
  challengers?: readonly string[];
}): Scoreboard {
  const rank = SEATS.map((seat): Row => {
    const challenger = match.challengers?.[seat] ?? ANCHOR;
    const delegatedPct = isAnchor(challenger) ? 100 : 0;
    return {
      rank: 0,
      seat,
      player: playerName(seat),
      challenger,
      score: 0,
      cities: 0,
      units: 0,
      gold: 0,
      alive: true,
      ...NO_COUNTS,
      delegatedPct,
      dnf: false,
    };
  });
  return {
    match: match.id,
    scenario: match.scenario ?? '',
    phase: 'Pending',
    turn: 0,
    turns: match.turns ?? 0,
    done: false,
    paused: false,
    outage: [],
    recoveries: 0,
    seatsPending: [],
    waiting: [],
    rank,
  };
}

export function openingScoreboard({
  id,
  scenario,
  turns,
  seats,
  resumedFrom,
  resumedTurn,
}: MatchSpec & { id: string }): Scoreboard {
  const challengers = seats.map(({ challenger }) => challenger);
  return { ...blankScoreboard({ id, scenario: scenario.id, turns, challengers }), resumedFrom, resumedTurn };
}

/** A match that cannot go on ranks nobody. */
export function failedScoreboard(last: Scoreboard, error: string): Scoreboard {
  const rank = last.rank.map((row) => ({ ...row, rank: 0 })).sort((a, b) => a.seat - b.seat);
  return {
    ...last,
    phase: 'Failed',
    done: true,
    error,
    paused: false,
    outage: [],
    parked: undefined,
    seatsPending: [],
    waiting: [],
    rank,
  };
}

/** What to show of a match whose barrier does not answer. */
export function withoutBarrier(last: Scoreboard): Scoreboard {
  return last.done || last.phase === 'Pending' ? last : { ...last, phase: 'Recovering', seatsPending: [], waiting: [] };
}
