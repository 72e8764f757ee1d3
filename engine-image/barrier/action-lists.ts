import { isJsonObject } from '../../lib/json.ts';
import { LIMITS } from '../../seat/limits.ts';
import { type ActionResult, refusal } from '../../seat/move.ts';
import { words } from '../../seat/text/words.ts';

/** One unit or city of an action that lists several. */
export interface Member {
  /** Such as `unit 104`. */
  label: string;
  input: unknown;
}

/** The same action for each unit, or else each city, that it lists. Undefined if it has no list. */
export function membersOf(input: unknown): Member[] | undefined {
  if (!isJsonObject(input)) return undefined;
  const field = input.unit === undefined || input.unit === null ? 'city' : 'unit';
  const ids = input[field];
  if (!Array.isArray(ids)) return undefined;
  return [...new Set(ids)].map((id) => ({
    label: `${field} ${JSON.stringify(id).slice(0, 12)}`,
    input: { ...input, [field]: id },
  }));
}

export function refusalOfList({ length }: Member[]): ActionResult | false {
  if (length === 0) return refusal('malformed', 'the list is empty; give at least one id');
  return length > LIMITS.idsPerAction && refusal('over_limit', `an action lists at most ${LIMITS.idsPerAction} ids`);
}

/** What the actions use of a turn's allowance. A list that is too long is refused whole, so it costs no more. */
export const costOf = (inputs: unknown[]): number =>
  inputs.reduce<number>((sum, input) => sum + Math.min(membersOf(input)?.length || 1, LIMITS.idsPerAction), 0);

/** One result for the whole list, which is `ok` only if every member's is. */
export function listResult(results: (ActionResult & { label: string })[]): ActionResult {
  const told = (field: 'error' | 'detail'): string[] =>
    [...Map.groupBy(results, (result) => result[field])].flatMap(([text, alike]) =>
      text ? `${alike.map(({ label }) => label).join(', ')}: ${text}` : [],
    );
  const refused = results.filter(({ ok }) => !ok);
  const orders = results.flatMap(({ order }) => order ?? []);
  const detail = words(
    refused.length > 0 && refused.length < results.length && `The other ${results.length - refused.length} were taken.`,
    orders.length > 1 && `Stored as orders ${orders[0]} to ${orders.at(-1)}.`,
    ...told('detail'),
  );
  return {
    ok: refused.length === 0,
    error: told('error').join('. ') || undefined,
    code: refused[0]?.code,
    detail: detail || undefined,
    order: orders.length === 1 ? orders[0] : undefined,
  };
}
