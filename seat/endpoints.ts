import * as z from 'zod';
import { LIMITS } from './limits.ts';
import { moveSchema } from './move.ts';
import type { RoleProtocol } from './protocol.ts';
import { reportSchema } from './report.ts';
import type { Role } from './seats.ts';
import { teamMessageRequestSchema } from './team.ts';
import type { TurnModeName } from './turn-mode.ts';

export const RULE_KINDS = ['unit', 'building', 'tech', 'government', 'terrain', 'resource'] as const;

const whole = z.coerce.number().int();
const format = z.enum(['json', 'text']).default('json');
const wait = z.coerce.number().min(0).default(0).describe(`Seconds to wait, cut to ${LIMITS.waitSeconds}.`);

export interface SeatEndpoint {
  method: 'GET' | 'POST';
  /** Served at `/bench/matches/{id}/{path}` and at `/{path}`. */
  path: string;
  summary: string;
  /** What a role must be or have to call it. Without this, any role may. */
  needs?: 'defuser' | 'manual' | 'team';
  query?: z.ZodObject;
  body?: z.ZodType;
}

/** The seat plane. A barrier serves it, and the API forwards it. */
export const SEAT_ENDPOINTS = {
  observe: {
    method: 'GET',
    path: 'observe',
    needs: 'defuser',
    summary: 'All that your civilization knows. With wait, answers once you may act or are over.',
    query: z.object({
      wait,
      format: z.enum(['json', 'text', 'png']).default('json'),
      detail: z.enum(['brief', 'full']).default('brief').describe('Of the text; full leaves nothing out.'),
      since: whole
        .optional()
        .describe('Of the text: only the changes since the last text you got in that earlier turn.'),
      width: whole.min(64).max(2048).default(1024).describe('Of the png.'),
      height: whole.min(64).max(2048).default(768),
    }),
  },
  move: {
    method: 'POST',
    path: 'move',
    needs: 'defuser',
    summary: 'Play actions in order.',
    query: z.object({
      transcript: z.enum(['true', 'false']).optional().describe('Adds the move and its results to your transcript.'),
    }),
    body: moveSchema,
  },
  map: {
    method: 'GET',
    path: 'map',
    needs: 'defuser',
    summary: 'The known tiles around a point, with their yields and age.',
    query: z.object({ x: whole, y: whole, radius: whole.min(0).max(10).default(3), format }),
  },
  city: {
    method: 'GET',
    path: 'city',
    needs: 'defuser',
    summary: 'One of your cities in full: citizens, tiles and all that it can build.',
    query: z.object({ id: whole, format }),
  },
  path: {
    method: 'GET',
    path: 'path',
    needs: 'defuser',
    summary: 'The way that goto would take.',
    query: z.object({ unit: whole, x: whole, y: whole, format }),
  },
  rules: {
    method: 'GET',
    path: 'rules',
    needs: 'manual',
    summary:
      'The rules of one unit, building, technology, government, terrain or resource by name, or of a whole kind.',
    query: z.object({ name: z.string().max(100).optional(), kind: z.enum(RULE_KINDS).optional(), format }),
  },
  readMessages: {
    method: 'GET',
    path: 'messages',
    needs: 'team',
    summary: "Your team's messages. With wait, answers once there is a new one, a new turn, or the seat is over.",
    query: z.object({ after: whole.min(0).default(0), wait }),
  },
  sendMessage: {
    method: 'POST',
    path: 'messages',
    needs: 'team',
    summary: 'Write to the other role of your team.',
    body: teamMessageRequestSchema,
  },
  role: {
    method: 'GET',
    path: 'role',
    summary: 'Whose token this is, and under which protocol.',
  },
  report: {
    method: 'POST',
    path: 'report',
    summary: "Report the driver's usage, transcript or a provider outage.",
    body: reportSchema,
  },
} as const satisfies Record<string, SeatEndpoint>;

export type EndpointName = keyof typeof SEAT_ENDPOINTS;

/** A role's place in its seat. */
export interface Seating {
  role: Role;
  team: boolean;
  protocol: RoleProtocol;
  /** By default `live`. */
  turnMode?: TurnModeName;
}

/** Why a role may not call an endpoint; undefined when it may. */
export function whyForbidden({ needs }: SeatEndpoint, { role, team, protocol }: Seating): string | undefined {
  if (needs === 'defuser' && role !== 'defuser')
    return 'an expert neither sees the game nor acts in it; write to your defuser with POST messages';
  if (needs === 'manual' && !protocol.includeManual)
    return "your role's protocol does not include the manual, so it cannot look up rules";
  if (needs === 'team' && !team) return 'this seat has no team; to speak to rivals, use the say action';
  return undefined;
}
