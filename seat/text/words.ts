import { counted } from '../../lib/counted.ts';
import type { Point } from '../directions.ts';

/** Writes a location. */
export type Locate = (point: Point) => string;

export const absolute: Locate = ({ x, y }) => `${x},${y}`;

/** Rewrites each `(x,y)` in one of the barrier's sentences. Quoted text is somebody's words, and stays. */
export const relocate = (sentence: string, locate: Locate): string =>
  sentence.replace(/"(?:[^"\\\n]|\\.)*"|\((\d+), ?(\d+)\)/g, (whole, x?: string, y?: string) =>
    x === undefined ? whole : `(${locate({ x: Number(x), y: Number(y) })})`,
  );

/** Characters that JSON leaves bare, though they break a line, reorder it or cannot be seen. */
const INVISIBLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

const escapeUnits = (character: string): string =>
  character.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** Keeps a sentence on its line. */
export const oneLine = (text: string): string => text.replace(INVISIBLE, escapeUnits);

/** Somebody's words as a JSON string on one line: they cannot close the quotation or start a line. */
export const quote = (text: string): string => oneLine(JSON.stringify(text));

export type Optional = string | false | undefined;

const joinWith =
  (separator: string) =>
  (...parts: Optional[]): string =>
    parts.filter(Boolean).join(separator);

export const words = joinWith(' ');
export const sentences = joinWith('. ');
export const lines = joinWith('\n');
export const paragraphs = joinWith('\n\n');

/** A heading and its rows, or nothing without rows. */
export function section(heading: string, rows: Optional[]): string {
  const body = lines(...rows);
  return body && `# ${heading}\n${body}`;
}

/** `Label: a, b`, or nothing without items. */
export const listed = (label: string, items: readonly (string | number)[], separator = ', '): string =>
  items.length > 0 ? `${label}: ${items.join(separator)}` : '';

export const signed = (amount: number): string => (amount < 0 ? String(amount) : `+${amount}`);

export const inTurns = (turns: number | null): string => (turns === null ? 'stalled' : `in ${counted(turns, 'turn')}`);
