// What the seat plane answers. A barrier needs only the types of these, so it is spared building them.

import * as z from 'zod';
import type { EndpointName } from './endpoints.ts';
import { cityDetailSchema, mapWindowSchema, pathSchema, rulesSchema } from './lookups.ts';
import { moveAnswerSchema } from './move.ts';
import { observationSchema } from './observation.ts';
import { roleProtocolSchema } from './protocol.ts';
import { reportAnswerSchema, usageSchema } from './report.ts';
import { ROLES } from './seats.ts';
import { teamChannelSchema } from './team.ts';
import { turnModeSchema } from './turn-mode.ts';

const roleInfoSchema = z.object({
  match: z.string(),
  seat: z.int(),
  role: z.enum(ROLES),
  team: z.boolean(),
  protocol: roleProtocolSchema,
  turnMode: turnModeSchema,
  usage: usageSchema.optional().describe('As last reported, so that a restarted driver can carry on from it.'),
});
export type RoleInfo = z.output<typeof roleInfoSchema>;

export const SEAT_ANSWERS: Record<EndpointName, z.ZodType> = {
  observe: observationSchema,
  move: moveAnswerSchema,
  map: mapWindowSchema,
  city: cityDetailSchema,
  path: pathSchema,
  rules: rulesSchema,
  readMessages: teamChannelSchema,
  sendMessage: teamChannelSchema,
  role: roleInfoSchema,
  report: reportAnswerSchema,
};
