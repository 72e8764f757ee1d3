import * as z from 'zod';
import { LIMITS } from './limits.ts';
import { ROLES } from './seats.ts';

export const teamMessageRequestSchema = z.strictObject({ text: z.string().min(1).max(LIMITS.teamMessageLength) });

const teamMessageSchema = z.object({ id: z.int(), turn: z.int(), role: z.enum(ROLES), text: z.string() });
export type TeamMessage = z.output<typeof teamMessageSchema>;

export const teamChannelSchema = z.object({
  turn: z.int(),
  done: z.boolean().describe('The seat is over.'),
  yourMove: z.boolean().describe('This role may send a message now.'),
  messages: z.array(teamMessageSchema),
});
export type TeamChannel = z.output<typeof teamChannelSchema>;
