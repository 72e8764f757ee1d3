import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { type Document, isNode, isScalar, LineCounter, parseAllDocuments, type Scalar, visit } from 'yaml';
import type * as z from 'zod';
import { nestsDeeperThan } from './json.ts';
import { parseAsTyped } from './spelling.ts';

export const DOCUMENT_LIMITS = { fileBytes: 256 * 1024, nesting: 32 } as const;

/** One document of a file that a user wrote. */
export interface UserDocument {
  value: unknown;
  /** `file:line` of the value at a path, or of the nearest parent that is there. */
  locate(path?: readonly PropertyKey[]): string;
}

const READ_FAILURES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder; name a file in it',
  EACCES: 'you may not read it',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'it is not UTF-8 text; save it as UTF-8',
};

async function readText(file: string): Promise<string> {
  try {
    const bytes = await buffer(createReadStream(file, { end: DOCUMENT_LIMITS.fileBytes }));
    if (bytes.length > DOCUMENT_LIMITS.fileBytes) throw new Error(`it is over ${DOCUMENT_LIMITS.fileBytes} bytes`);
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    throw new Error(`cannot read ${file}: ${READ_FAILURES[code] ?? message}`);
  }
}

/** The parser's own check takes quadratic time, and does not name the key. */
function repeatedKey(document: Document): Scalar | undefined {
  let repeated: Scalar | undefined;
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<string>();
      for (const key of items.map((item) => item.key).filter(isScalar)) {
        if (seen.has(String(key.value))) repeated ??= key;
        seen.add(String(key.value));
      }
    },
  });
  return repeated;
}

/** The start of the line at an offset, with any no-break space or curly quote spelled out. */
function excerpt(text: string, offset: number): string {
  const [line = ''] = text.slice(offset, offset + 30).split('\n');
  return line.replace(/[^ -~]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

/** The documents of YAML or JSON text. Empty ones are dropped, and a top-level list counts as its items. */
export function splitDocuments(saved: string, source: string): UserDocument[] {
  const text = saved.replace(/\r\n?/g, '\n');
  const lineCounter = new LineCounter();
  const at = (offset = 0): string => `${source}:${lineCounter.linePos(offset).line}`;
  const tooDeep = `it nests deeper than ${DOCUMENT_LIMITS.nesting} levels; flatten it`;
  const options = { lineCounter, merge: true, uniqueKeys: false, prettyErrors: false, logLevel: 'error' } as const;

  return parseAllDocuments(text, options).flatMap((document) => {
    const [fault] = document.errors;
    if (fault) {
      const [offset] = fault.pos;
      const invalid = `not valid YAML or JSON at "${excerpt(text, offset)}": ${fault.message}`;
      throw new Error(`${at(offset)}: ${fault.code === 'RESOURCE_EXHAUSTION' ? tooDeep : invalid}`);
    }
    const locate = (path: readonly PropertyKey[] = []): string => {
      const node = document.getIn(path, true);
      if (isNode(node)) return at(node.range?.[0]);
      return path.length > 0 ? locate(path.slice(0, -1)) : source;
    };
    let value: unknown;
    try {
      value = document.toJS();
    } catch (error) {
      throw new Error(`${locate()}: ${(error as Error).message}`);
    }
    if (nestsDeeperThan(value, DOCUMENT_LIMITS.nesting)) throw new Error(`${locate()}: ${tooDeep}`);
    const repeated = repeatedKey(document);
    if (repeated) throw new Error(`${at(repeated.range?.[0])}: ${repeated.value} is given twice; keep one`);
    if (!Array.isArray(value)) return value === null ? [] : [{ value, locate }];
    return value.map((item, index): UserDocument => ({ value: item, locate: (path = []) => locate([index, ...path]) }));
  });
}

export async function readDocuments(file: string): Promise<UserDocument[]> {
  const documents = splitDocuments(await readText(file), file);
  if (documents.length === 0) throw new Error(`${file} is empty`);
  return documents;
}

/** Throws an error with one line for each fault: where it is, the field, and what to write. */
export function parseDocument<Schema extends z.ZodType>(schema: Schema, document: UserDocument): z.output<Schema> {
  const parsed = parseAsTyped(schema, document.value);
  if (parsed.success) return parsed.data;
  const lines = parsed.faults
    .slice(0, 10)
    .map(({ path, message }) => [document.locate(path), path.join('.'), message].filter(Boolean).join(': '));
  throw new Error(lines.join('\n'));
}

/** Whether a document says `kind: <kind>`, in any letter case. */
export function hasKind({ value }: UserDocument, kind: string): boolean {
  const given = (value as { kind?: unknown } | null)?.kind;
  return typeof given === 'string' && given.trim().toLowerCase() === kind.toLowerCase();
}
