import type * as z from 'zod';
import { isJsonObject, type JsonObject } from '../../../lib/json.ts';
import { foldName } from '../../../lib/names.ts';
import { parseAsTyped } from '../../../lib/spelling.ts';
import { type Action, actionSchema, CLAUSES, SPECIALISTS, TASKS, UNIT_ACTIONS } from '../../../seat/actions.ts';
import { DIRECTIONS } from '../../../seat/directions.ts';
import { Illegal, named } from './action-context.ts';

const VARIANTS = actionSchema.options.map((schema) => ({
  name: schema.shape.type.value,
  schema: schema as z.ZodObject,
}));

const COMPASS: Record<string, string> = { N: 'north', E: 'east', S: 'south', W: 'west' };

const KEYWORDS = new Map<string, string>([
  ...[...DIRECTIONS, ...TASKS, ...UNIT_ACTIONS, ...CLAUSES, ...SPECIALISTS, 'me', 'them'].map(
    (word) => [foldName(word), word] as const,
  ),
  ...DIRECTIONS.map((direction) => [[...direction].map((letter) => COMPASS[letter]).join(''), direction] as const),
  ['irrigation', 'irrigate'],
]);
const NUMBER_FIELDS = new Set([
  'unit',
  'city',
  'target',
  'order',
  'seat',
  'to',
  'x',
  'y',
  'amount',
  'maxGold',
  'tax',
  'luxury',
  'science',
  'sleep',
]);
const KEYWORD_FIELDS = new Set(['dir', 'do', 'job', 'action', 'specialist', 'type', 'from']);

/** Forgives what has one meaning: letter case, "north", a number in quotes, and null for an unused field. */
function tidy(fields: JsonObject): JsonObject {
  const spell = (field: string, value: unknown): unknown => {
    if ((field === 'clauses' || field === 'steps') && Array.isArray(value))
      return value.map((clause) => (isJsonObject(clause) ? tidy(clause) : clause));
    if (typeof value !== 'string') return value;
    if (NUMBER_FIELDS.has(field) && /^-?\d+$/.test(value)) return Number(value);
    return KEYWORD_FIELDS.has(field) ? (KEYWORDS.get(foldName(value)) ?? value) : value;
  };
  return Object.fromEntries(
    Object.entries(fields).flatMap(([field, value]) => (value === null ? [] : [[field, spell(field, value)]])),
  );
}

export function parseAction(input: unknown): Action {
  if (!isJsonObject(input) || typeof input.type !== 'string')
    throw new Illegal('an action is an object with a type, such as {"type":"end_turn"}', 'malformed');
  const type = input.type.slice(0, 40);
  const { name, schema } = VARIANTS.find((variant) => variant.name === type) ?? named(VARIANTS, type, 'action');
  const parsed = parseAsTyped(schema, { ...tidy(input), type: name });
  if (parsed.success) return parsed.data as Action;
  const faults = parsed.faults.slice(0, 3).map(({ path, message }) => `${path.join('.').slice(0, 40)}: ${message}`);
  const fields = Object.keys(schema.shape).slice(1).join(', ') || 'no other field';
  const instead = name === 'move' && 'x' in input ? '; goto takes x and y' : '';
  throw new Illegal(`${faults.join('. ')} (${name} takes ${fields}${instead})`, 'malformed');
}
