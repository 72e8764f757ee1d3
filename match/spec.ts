// What a match is. Each field is declared here once: the REST API, the CRDs, suites, the manifest and the recap follow.

import * as z from 'zod';
import { LIMITS } from '../seat/limits.ts';
import { seatProtocolsSchema } from '../seat/protocol.ts';
import { playerRecordSchema } from '../seat/report.ts';
import { ROLES, SEAT_COUNT } from '../seat/seats.ts';
import { turnModeSchema } from '../seat/turn-mode.ts';
import { scenarioSchema, turnLimit } from './scenario.ts';
import { trialSchema } from './trial.ts';

const WEEK_SECONDS = 7 * 24 * 3600;

export const matchIdSchema = z.string().regex(/^[0-9a-f]{16}$/, 'a match id is 16 hex digits');
export const isMatchId = (id: string | undefined): id is string => matchIdSchema.safeParse(id).success;
export const challengerSchema = z.string().min(1).max(LIMITS.challengerLength);

/** The engine reads 0 as "draw a seed". */
export const seedSchema = z
  .int()
  .min(1)
  .max(2 ** 31 - 1);

/** Results compare only where these agree, so a suite fixes them. */
export const playRulesSchema = z.object({
  turnDeadlineSeconds: z
    .number()
    .positive()
    .max(WEEK_SECONDS)
    .describe('How long a seat may be silent before it is DNF.'),
  turnMode: turnModeSchema,
});
export type PlayRules = z.output<typeof playRulesSchema>;

/** What a match or a suite was played under, if it was stored before a rule existed. */
export const RULES_BEFORE_THEY_EXISTED: Partial<PlayRules> = { turnMode: 'live' };

/** What any request may choose, a resume included. */
export const matchSettingsSchema = playRulesSchema.extend({
  turns: turnLimit.describe("The turn limit; by default the scenario's."),
  outageGraceSeconds: z.number().min(0).describe("How long, in all, each seat's reported outages may stop the clock."),
});
export type MatchSettings = z.output<typeof matchSettingsSchema>;

export const seatSpecSchema = z.strictObject({
  challenger: challengerSchema,
  protocols: seatProtocolsSchema.prefault({}),
  isolation: z.enum(['namespace', 'sandbox', 'process', 'external']).default('external'),
  players: z.partialRecord(z.enum(ROLES), playerRecordSchema).optional(),
});
export type SeatSpec = z.output<typeof seatSpecSchema>;

/** A whole match, with nothing left to a default. `resolve` makes one from any request. */
export const matchSpecSchema = z.object({
  scenario: scenarioSchema,
  seed: seedSchema.describe("A resumed match keeps its source's, so matches of one world share it."),
  ...matchSettingsSchema.shape,
  seats: z.array(seatSpecSchema).length(SEAT_COUNT),
  resumedFrom: matchIdSchema.optional(),
  resumedTurn: z.int().min(1).optional(),
  forkedSeat: z.int().optional().describe('The seat that `meerkat fork` compares.'),
  experiment: z.string().max(253).optional().describe('The experiment that this match belongs to.'),
  trial: trialSchema.optional(),
});
export type MatchSpec = z.output<typeof matchSpecSchema>;

export const resumeSchema = z.strictObject({
  match: matchIdSchema,
  turn: z.int().min(1).optional().describe('By default the latest save.'),
});

/** What a caller asks for: a scenario or a resume, and whatever else it cares to say. */
export interface MatchRequest
  extends Partial<MatchSettings & Pick<MatchSpec, 'scenario' | 'seed' | 'forkedSeat' | 'experiment' | 'trial'>> {
  resume?: z.output<typeof resumeSchema>;
  /** By seat. What one leaves unsaid is as in the match that is resumed, or else that of an anchor. */
  seats?: Partial<z.input<typeof seatSpecSchema>>[];
  /** meerkat starts every driver itself, from a built-in policy or a model profile. */
  ownDrivers?: boolean;
}

// These pick their fields out of anything larger, and leave out those that are not given.
export const playRulesOf = (from: Partial<PlayRules>): Partial<PlayRules> => given(playRulesSchema, from);
export const settingsOf = (from: Partial<MatchSettings>): Partial<MatchSettings> => given(matchSettingsSchema, from);

function given({ shape }: z.ZodObject, from: object): object {
  return Object.fromEntries(Object.entries(from).filter(([name, value]) => name in shape && value !== undefined));
}
