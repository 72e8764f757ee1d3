import * as z from 'zod';
import { matchIdSchema } from '../core/match/order.ts';
import { playerRecordSchema } from '../core/seat/report.ts';
import { ROLES } from '../core/seats.ts';

/** One service's turn at one role. */
export const postSchema = z.strictObject({
  match: matchIdSchema,
  seat: z.int(),
  role: z.enum(ROLES),
  generation: z.int(),
});
export type Post = z.output<typeof postSchema>;

export const samePost = (a: Post, b: Post | null): boolean =>
  a.match === b?.match && a.seat === b.seat && a.role === b.role && a.generation === b.generation;

/** It repeats all that the matcher needs to know, so one round of heartbeats refills an empty Redis. */
export const heartbeatSchema = z.strictObject({
  player: playerRecordSchema,
  post: postSchema.nullable().describe('The last one that this service took.'),
  busy: z.boolean().describe('Its driver is still playing that post.'),
});
export type Heartbeat = z.output<typeof heartbeatSchema>;

/** What the matcher last asked of a service. */
export type Instruction = { kind: 'play'; post: Post; barrierUrl?: string | undefined } | { kind: 'stop'; post: Post };

/** Empty when there is nothing new to do. */
export interface HeartbeatAnswer {
  play?: { post: Post; token: string; barrierUrl?: string | undefined };
  stop?: Post;
}

/** The instruction, unless the heartbeat shows that it has been followed. */
export function outstanding(instruction: Instruction | null, { post, busy }: Heartbeat): Instruction | undefined {
  if (!instruction) return undefined;
  const taken = samePost(instruction.post, post);
  return (instruction.kind === 'play' ? !taken : taken && busy) ? instruction : undefined;
}
