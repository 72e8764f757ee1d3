import { distance } from 'fastest-levenshtein';
import * as z from 'zod';
import { foldName, nearestNames } from './names.ts';
import type { Fault } from './validation.ts';

export type Parsed<Value> = { success: true; data: Value } | { success: false; faults: Fault[] };

function adviceOnKey(key: string, valid: string[]): string {
  const [nearest] = nearestNames(key, valid, 1);
  const folded = foldName(key.slice(0, 64));
  const isClose = nearest !== undefined && distance(folded, foldName(nearest)) <= Math.max(2, folded.length / 3);
  return isClose ? `unknown key; write ${nearest}` : `unknown key; the keys here are ${valid.join(', ')}`;
}

function validKeys(schema: unknown): string[] {
  if (schema instanceof z.ZodObject) return Object.keys(schema.shape);
  return schema instanceof z.ZodRecord && schema.keyType instanceof z.ZodEnum ? schema.keyType.options.map(String) : [];
}

/** An error map is the one place where zod shows the schema behind an issue. Unknown keys get a line each. */
const explain: z.core.$ZodErrorMap = (issue) => {
  if (issue.code === 'unrecognized_keys') {
    return issue.keys
      .slice(0, 10)
      .map((key) => adviceOnKey(key, validKeys(issue.inst)))
      .join('\n');
  }
  if (issue.code !== 'invalid_type' && issue.code !== 'invalid_value') return undefined;
  if (issue.input === undefined) return 'it is missing; add it';
  if (issue.input === null) return 'it has no value; give one';
  const given = JSON.stringify(issue.input).slice(0, 40);
  if (issue.code === 'invalid_value') return `${given} is not a choice; write ${issue.values.join(' or ')}`;
  if (issue.expected === 'number') return `${given} is not a number; write digits, with no quotes, separators or unit`;
  if (issue.expected === 'boolean') return `${given} is not true or false; write one of those, with no quotes`;
  return undefined;
};

/** Unknown keys come first, since a misspelt key is why another is missing. */
function faultsOf(issues: z.core.$ZodIssue[]): Fault[] {
  const unknownKeys = issues.flatMap((issue) =>
    issue.code === 'unrecognized_keys'
      ? issue.message.split('\n').map((message, index) => ({ path: [...issue.path, issue.keys[index] ?? ''], message }))
      : [],
  );
  return [...unknownKeys, ...issues.filter(({ code }) => code !== 'unrecognized_keys')];
}

/** Rewrites a choice that differs from a valid one in letter case or outer spaces alone. */
function respell(root: unknown, issue: z.core.$ZodIssue): void {
  const key = issue.path.at(-1);
  if (issue.code !== 'invalid_value' || key === undefined) return;
  type Parent = Record<PropertyKey, unknown> | undefined;
  const parent = issue.path.slice(0, -1).reduce((value, step) => value?.[step] as Parent, root as Parent);
  const given = parent?.[key];
  if (typeof given !== 'string') return;
  const typed = given.trim().toLowerCase();
  const meant = issue.values.find((value) => typeof value === 'string' && value.toLowerCase() === typed);
  if (parent && meant !== undefined) parent[key] = meant;
}

/** Parses what a person typed: choices match in any letter case, and the error for a wrong key gives the right one. */
export function parseAsTyped<Schema extends z.ZodType>(schema: Schema, input: unknown): Parsed<z.output<Schema>> {
  const first = schema.safeParse(input);
  if (first.success) return first;
  const respelt = structuredClone(input);
  for (const issue of first.error.issues) respell(respelt, issue);
  const second = schema.safeParse(respelt, { error: explain });
  return second.success ? second : { success: false, faults: faultsOf(second.error.issues) };
}
