import type * as z from 'zod';
import { Refusal } from './refusal.ts';

export interface Fault {
  path: PropertyKey[];
  message: string;
}

/** One line naming each wrong field. */
export function describeIssues({ issues }: { issues: readonly Fault[] }): string {
  return issues
    .slice(0, 5)
    .map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message))
    .join('; ');
}

export function parseOrRefuse<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  what: string,
): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (!parsed.success) throw new Refusal(400, `${what} is not valid: ${describeIssues(parsed.error)}`);
  return parsed.data;
}
