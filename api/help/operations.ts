import * as z from 'zod';
import { heartbeatSchema } from '../../experiments/heartbeat.ts';
import { experimentStatusSchema } from '../../experiments/status.ts';
import { scenarioSchema } from '../../match/scenario.ts';
import { scoreboardSchema } from '../../match/scoreboard.ts';
import { SENT_ACTIONS } from '../../seat/actions.ts';
import { SEAT_ANSWERS } from '../../seat/answers.ts';
import { type EndpointName, SEAT_ENDPOINTS, type SeatEndpoint } from '../../seat/endpoints.ts';
import { LIMITS } from '../../seat/limits.ts';
import { moveSchema } from '../../seat/move.ts';
import * as harness from '../harness/schemas.ts';
import { stillQuerySchema } from '../results/stills.ts';
import { transcriptQuerySchema } from '../results/transcripts.ts';

export interface Operation {
  summary: string;
  /** Left out for an open route. `fog` means the harness token, but only while the match's world is in play. */
  credential?: 'harness' | 'seat' | 'player' | 'fog';
  query?: z.ZodObject;
  body?: z.ZodType;
  /** A schema for JSON; otherwise a media type. */
  answer: z.ZodType | string;
}

/** The barrier takes any list, and checks its actions one by one. A client wants their shapes. */
const describedMove = moveSchema.extend({ actions: z.array(z.union(SENT_ACTIONS)).max(LIMITS.actionsPerMove) });

const seatOperations = Object.entries<SeatEndpoint>(SEAT_ENDPOINTS).flatMap(
  ([name, { method, path, needs, body, ...rest }]) => {
    const operation: Operation = {
      ...rest,
      credential: 'seat',
      body: body === moveSchema ? describedMove : body,
      answer: SEAT_ANSWERS[name as EndpointName],
    };
    return [`/bench/matches/{id}/${path}`, `/${path}`].map((route) => [`${method} ${route}`, operation]);
  },
);

const JSON_TYPE = 'application/json';
const pausing = { credential: 'harness', answer: z.object({ match: z.string(), paused: z.boolean() }) } as const;

/** By method and path. */
export const OPERATIONS: Record<string, Operation> = {
  'GET /health': { summary: 'Whether the API is up.', answer: harness.healthSchema },
  'GET /bench/scenarios': { summary: 'The scenarios that a match can play.', answer: z.array(scenarioSchema) },
  'POST /bench/matches': {
    summary: 'Create a match. Answers once its first turn is open.',
    credential: 'harness',
    body: harness.createSchema,
    answer: harness.createdSchema,
  },
  'GET /bench/matches': {
    summary: 'The matches not yet deleted, newest first. The Link header names the next page.',
    credential: 'harness',
    query: harness.listQuerySchema,
    answer: z.array(scoreboardSchema.extend({ createdAt: z.iso.datetime() })),
  },
  'GET /bench/matches/{id}': { summary: 'The scoreboard.', query: harness.statusQuerySchema, answer: scoreboardSchema },
  'DELETE /bench/matches/{id}': {
    summary: "End a match's processes. Its saves, recap and videos stay.",
    credential: 'harness',
    answer: z.object({ match: z.string(), deleted: z.literal(true) }),
  },
  'POST /bench/matches/{id}/pause': { summary: 'Stop the deadline clock.', ...pausing },
  'POST /bench/matches/{id}/unpause': { summary: 'Start the deadline clock again.', ...pausing },
  'GET /bench/matches/{id}/saves': {
    summary: 'The turns from which a match can be resumed.',
    credential: 'harness',
    answer: harness.savesSchema,
  },
  'POST /bench/matches/{id}/resume': {
    summary: "Create a new match from one of this match's saves.",
    credential: 'harness',
    body: harness.resumeBodySchema,
    answer: harness.createdSchema,
  },
  ...Object.fromEntries(seatOperations),
  'GET /bench/matches/{id}/recap': { summary: "The match's whole story.", credential: 'fog', answer: JSON_TYPE },
  'GET /bench/matches/{id}/transcripts/{file}': {
    summary: "What one role's driver reported of its model's calls.",
    credential: 'fog',
    query: transcriptQuerySchema,
    answer: 'text/plain',
  },
  'GET /bench/matches/{id}/map.png': {
    summary: 'The map on one turn.',
    credential: 'harness',
    query: stillQuerySchema,
    answer: 'image/png',
  },
  'GET /media/{id}/{file}': { summary: 'A video that the recap names.', credential: 'fog', answer: 'video/mp4' },
  'GET /bench/ratings': {
    summary: 'The leaderboards.',
    query: z.object({
      suite: z.string().optional(),
      reference: z.string().optional(),
      format: z.enum(['json', 'csv']).optional(),
    }),
    answer: JSON_TYPE,
  },
  'GET /bench/experiments': {
    summary: 'The experiments, and how far each has got.',
    credential: 'harness',
    answer: z.array(experimentStatusSchema.extend({ name: z.string() })),
  },
  'GET /bench/players': { summary: 'The player services that are alive.', credential: 'harness', answer: JSON_TYPE },
  'PUT /bench/players/{player}/services/{id}': {
    summary: "A player service's heartbeat. The answer may give it a role.",
    credential: 'player',
    body: heartbeatSchema,
    answer: JSON_TYPE,
  },
  'DELETE /bench/players/{player}/services/{id}': {
    summary: 'A player service leaves.',
    credential: 'player',
    answer: JSON_TYPE,
  },
  'GET /bench/help/agent': { summary: "The player's manual.", answer: 'text/markdown' },
  'GET /bench/help/harness': { summary: "The harness's manual.", answer: 'text/markdown' },
  'GET /openapi.json': { summary: 'This description.', answer: JSON_TYPE },
};
