import * as z from 'zod';
import { matchIdSchema } from '../match/spec.ts';
import { playerRecordSchema } from '../seat/report.ts';
import { ROLES } from '../seat/seats.ts';

/** One service's turn at one role. */
const assignmentSchema = z.strictObject({
  match: matchIdSchema,
  seat: z.int(),
  role: z.enum(ROLES),
  generation: z.int(),
});
export type Assignment = z.output<typeof assignmentSchema>;

export const sameAssignment = (a: Assignment, b: Assignment | null): boolean =>
  a.match === b?.match && a.seat === b.seat && a.role === b.role && a.generation === b.generation;

/** It repeats all that the matcher needs to know, so one round of heartbeats refills an empty Redis. */
export const heartbeatSchema = z.strictObject({
  player: playerRecordSchema,
  post: assignmentSchema.nullable().describe('The last one that this service took.'),
  busy: z.boolean().describe('Its driver is still playing that post.'),
});
export type Heartbeat = z.output<typeof heartbeatSchema>;

/** What the matcher last asked of a service. */
export type Instruction =
  { kind: 'play'; post: Assignment; barrierUrl?: string | undefined } | { kind: 'stop'; post: Assignment };

/** Empty when there is nothing new to do. */
export interface HeartbeatAnswer {
  play?: { post: Assignment; token: string; barrierUrl?: string | undefined };
  stop?: Assignment;
}

/** The instruction, unless the heartbeat shows that it has been followed. */
export function outstanding(instruction: Instruction | null, { post, busy }: Heartbeat): Instruction | undefined {
  if (!instruction) return undefined;
  const taken = sameAssignment(instruction.post, post);
  return (instruction.kind === 'play' ? !taken : taken && busy) ? instruction : undefined;
}
