import { isDeepStrictEqual } from 'node:util';
import { inFormat, MATCH_FIELDS } from '../formats/fields.ts';
import type { Recap } from './format.ts';

interface Difference {
  field: string;
  /** Absent for a field that belongs to no one turn. */
  turn?: number | undefined;
}

function firstDifferingTurn(stored: unknown, rebuilt: unknown): number | undefined {
  if (!Array.isArray(stored) || !Array.isArray(rebuilt)) return undefined;
  const longer = stored.length > rebuilt.length ? stored : rebuilt;
  const index = longer.findIndex((_, at) => !isDeepStrictEqual(stored[at], rebuilt[at]));
  const turns = [stored[index]?.turn, rebuilt[index]?.turn].filter(Number.isInteger);
  return turns.length > 0 ? Math.min(...turns) : undefined;
}

/** Where the contents of a recap.json, which may be anything, first depart from the recap of its directory. */
export function recapDifference(stored: unknown, rebuilt: Recap): Difference | undefined {
  const found = new Map(Object.entries(Object(stored)));
  const format = Number(found.get('format'));
  const fields = MATCH_FIELDS[format];
  if (!fields) return { field: 'format' };
  const expected = new Map(Object.entries(Object(inFormat(fields, 'recap', { ...rebuilt, format }, stored))));
  return [...new Set([...expected.keys(), ...found.keys()])]
    .filter((field) => !isDeepStrictEqual(found.get(field), expected.get(field)))
    .map((field) => ({ field, turn: firstDifferingTurn(found.get(field), expected.get(field)) }))
    .sort((a, b) => (a.turn ?? Number.MAX_VALUE) - (b.turn ?? Number.MAX_VALUE))[0];
}
