import * as z from 'zod';
import { LIMITS } from './limits.ts';
import { type RefusalCode, refusalCodeSchema } from './refusal-codes.ts';

const SHAPE = 'a move is {"actions":[…]}, such as {"actions":[{"type":"end_turn"}]}';

/** Actions are checked one by one, so that a malformed one does not stop the rest. */
export const moveSchema = z.object(
  {
    turn: z.int().optional().describe('When given, the move is refused unless this is the current turn.'),
    actions: z
      .array(z.unknown(), SHAPE)
      .max(LIMITS.actionsPerMove, `a move has at most ${LIMITS.actionsPerMove} actions`),
  },
  SHAPE,
);
export type Move = z.output<typeof moveSchema>;

export const actionResultSchema = z.object({
  ok: z.boolean(),
  error: z.string().optional(),
  code: refusalCodeSchema.optional().describe('With each error: its kind, for programs.'),
  detail: z.string().optional().describe('What came of it, where that is not obvious.'),
  city: z.int().optional().describe('The id of a city just founded or taken.'),
  order: z.int().optional().describe('In a sealed turn, the id under which the action was stored.'),
});
export type ActionResult = z.output<typeof actionResultSchema>;

export const refusal = (code: RefusalCode, error: string): ActionResult => ({ ok: false, error, code });

export const moveAnswerSchema = z.object({
  turn: z.int(),
  turnOpen: z.boolean(),
  done: z.boolean(),
  alive: z.boolean(),
  results: z.array(actionResultSchema).optional().describe('One for each action; absent without feedbackAfterAction.'),
});
export type MoveAnswer = z.output<typeof moveAnswerSchema>;
