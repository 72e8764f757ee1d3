// A transcript holds each long text once. Where it would be repeated, `{"$text": [reference, …]}` stands for those
// texts joined, and `{"$json": […]}` for the value that they spell. A reference is `ID.FIELD`, a field of an earlier
// entry, and an id begins with its entry's turn.
import { randomBytes } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { isJsonObject, type JsonObject, nestsDeeperThan, parseJsonOrUndefined } from '../../lib/json.ts';
import { LIMITS } from '../../seat/limits.ts';
import type { StoredEntry, TranscriptEntry } from './entries.ts';

/** Anything shorter costs little to repeat. */
const SHORTEST_SHARED = 200;
/** These two keep an entry within one report, even if every character needs a six-byte escape. */
const PIECE_LENGTH = 30_000;
const FIELD_BYTES = 64 * 1024;
/** Many times what the turns that a prompt can recall need. */
const CHARACTERS_REMEMBERED = 8e6;
/** The parts of a request that are the same in every call and are not text. */
const SCHEMA_FIELDS = new Set(['tools', 'schema', 'responseJsonSchema']);
/** A report and its list of entries take two levels, and the entry one. */
const FIELD_NESTING = LIMITS.bodyNesting - 4;

const mapValues = (object: object, change: (value: unknown, key: string) => unknown): JsonObject =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));

/** Each keeps the blank line that ends it. */
const paragraphsOf = (text: string): string[] =>
  text.split('\n\n').map((paragraph, at, all) => (at < all.length - 1 ? `${paragraph}\n\n` : paragraph));

/** Turns entries into what is stored: each small enough for a report, with references in place of repeated text. */
export class TranscriptPacker {
  private readonly references = new LRUCache<string, string>({
    maxSize: CHARACTERS_REMEMBERED,
    sizeCalculation: (_reference, text) => text.length,
  });
  private readonly redact: (text: string) => string;
  private turn = 0;
  private packed: StoredEntry[] = [];

  constructor(redact: (text: string) => string) {
    this.redact = redact;
  }

  /** The entry, after any `text` entries that it refers to. */
  pack(turn: number, entry: TranscriptEntry): StoredEntry[] {
    [this.turn, this.packed] = [turn, []];
    const fields = mapValues(JSON.parse(this.redact(JSON.stringify(entry))), (value, name) => {
      const stored = name === 'body' ? this.shared(value, name) : value;
      const fits = Buffer.byteLength(JSON.stringify(stored)) <= FIELD_BYTES && !nestsDeeperThan(stored, FIELD_NESTING);
      return fits ? stored : this.referTo(value);
    });
    this.add({ time: new Date().toISOString(), ...fields });
    return this.packed;
  }

  private add(fields: JsonObject): string {
    const id = `${this.turn}-${randomBytes(6).toString('hex')}`;
    this.packed.push({ turn: this.turn, id, ...fields });
    for (const [name, value] of Object.entries(fields)) {
      if (typeof value === 'string' && value.length >= SHORTEST_SHARED) this.references.set(value, `${id}.${name}`);
    }
    return id;
  }

  private shared(value: unknown, name: string): unknown {
    if (typeof value === 'string') return value.length < SHORTEST_SHARED ? value : this.referTo(value);
    if (typeof value !== 'object' || value === null) return value;
    // A model may write an object that looks like a reference.
    if (SCHEMA_FIELDS.has(name) || '$text' in value || '$json' in value) return this.referTo(value);
    if (Array.isArray(value)) return value.map((item) => this.shared(item, ''));
    return mapValues(value, (field, key) => this.shared(field, key));
  }

  private referTo(value: unknown): JsonObject {
    return typeof value === 'string' ? { $text: this.store(value) } : { $json: this.store(JSON.stringify(value)) };
  }

  /** By paragraphs, since a turn's opening repeats those of the turns before it. */
  private store(text: string): string[] {
    const whole = this.references.get(text);
    if (whole) return [whole];
    const references: string[] = [];
    let pending = '';
    const flush = (): void => {
      for (let at = 0; at < pending.length; at += PIECE_LENGTH) {
        const piece = pending.slice(at, at + PIECE_LENGTH);
        references.push(this.references.get(piece) ?? `${this.add({ kind: 'text', text: piece })}.text`);
      }
      pending = '';
    };
    // A text that is too long for one field has too many paragraphs to list.
    for (const paragraph of text.length > 10 * PIECE_LENGTH ? [text] : paragraphsOf(text)) {
      if (this.references.has(paragraph)) flush();
      pending += paragraph;
      if (pending.length >= SHORTEST_SHARED) flush();
    }
    flush();
    return references;
  }
}

export const turnOfReference = (reference: string): number => Number.parseInt(reference, 10);

/** The value with its references replaced. One that `textAt` cannot find stays as it is. */
export function expanded(value: unknown, textAt: (reference: string) => string | undefined): unknown {
  if (Array.isArray(value)) return value.map((item) => expanded(item, textAt));
  if (!isJsonObject(value)) return value;
  const references = value.$text ?? value.$json;
  if (!Array.isArray(references)) return mapValues(value, (field) => expanded(field, textAt));
  const texts = references.map((reference) => (typeof reference === 'string' ? textAt(reference) : undefined));
  if (texts.includes(undefined)) return value;
  return value.$text ? texts.join('') : parseJsonOrUndefined(texts.join(''));
}
