import type * as z from 'zod';
import { foldName } from '../../../core/names.ts';
import { type Action, actionSchema, CLAUSES, JOBS, UNIT_ACTIONS } from '../../../core/seat/actions.ts';
import { DIRECTIONS } from '../../../core/seat/directions.ts';
import { describeIssues } from '../../../core/validation.ts';
import { SPECIALISTS } from '../../freeciv/constants.ts';
import { Illegal, named } from './desk.ts';

const VARIANTS = actionSchema.options.map((schema) => ({
  name: schema.shape.type.value,
  schema: schema as z.ZodObject,
}));

const KEYWORDS = new Map(
  [...DIRECTIONS, ...JOBS, ...UNIT_ACTIONS, ...CLAUSES, ...SPECIALISTS, 'me', 'them'].map((word) => [
    foldName(word),
    word,
  ]),
);
const KEYWORD_FIELDS = new Set(['dir', 'job', 'action', 'specialist', 'type', 'from']);

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Keywords match in any letter case, and a null, which tool calls send for an unused field, is no value. */
function tidy(fields: Record<string, unknown>): Record<string, unknown> {
  const spell = (field: string, value: unknown): unknown => {
    if (field === 'clauses' && Array.isArray(value))
      return value.map((clause) => (isRecord(clause) ? tidy(clause) : clause));
    return KEYWORD_FIELDS.has(field) && typeof value === 'string' ? (KEYWORDS.get(foldName(value)) ?? value) : value;
  };
  return Object.fromEntries(
    Object.entries(fields).flatMap(([field, value]) => (value === null ? [] : [[field, spell(field, value)]])),
  );
}

export function parseAction(input: unknown): Action {
  if (!isRecord(input) || typeof input.type !== 'string')
    throw new Illegal('an action is an object with a type, such as {"type":"end_turn"}');
  const type = input.type.slice(0, 40);
  const { name, schema } = VARIANTS.find((variant) => variant.name === type) ?? named(VARIANTS, type, 'action');
  const parsed = schema.safeParse({ ...tidy(input), type: name });
  if (parsed.success) return parsed.data as Action;
  const fields = Object.keys(schema.shape).slice(1).join(', ') || 'no other field';
  throw new Illegal(`${describeIssues(parsed.error).slice(0, 300)} (${name} takes ${fields})`);
}
