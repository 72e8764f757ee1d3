/** What is left of one packet, which lies among others in `bytes`. A read past its end throws a RangeError. */
export interface Cursor {
  readonly bytes: Buffer;
  at: number;
  readonly end: number;
}

/** How one field lies on the wire. */
export interface Field<Value> {
  /** The value until a packet first carries one. */
  zero: Value;
  /** `packet` holds the fields before this one; `previous` is this field in the last packet of its key. */
  read(cursor: Cursor, packet: Record<string, unknown>, previous: Value): Value;
  write(out: number[], value: Value): void;
}

/** Moves past so many bytes, and gives where they begin. */
export function take(cursor: Cursor, size: number): number {
  if (cursor.at + size > cursor.end) throw new RangeError('the packet ends inside a field');
  cursor.at += size;
  return cursor.at - size;
}

function integer(size: number, signed: boolean): Field<number> {
  const range = 256 ** size;
  const largest = signed ? range / 2 - 1 : range;
  return {
    zero: 0,
    // Buffer's own methods check their arguments, which costs more than the read.
    read(cursor) {
      let value = 0;
      for (let at = take(cursor, size); at < cursor.at; at++) value = value * 256 + (cursor.bytes[at] ?? 0);
      return value > largest ? value - range : value;
    },
    write(out, value) {
      for (let shift = 8 * (size - 1); shift >= 0; shift -= 8) out.push((value >> shift) & 0xff);
    },
  };
}

export const u8 = integer(1, false);
export const u16 = integer(2, false);
export const u32 = integer(4, false);
export const s8 = integer(1, true);
export const s16 = integer(2, true);
export const s32 = integer(4, true);

const byte = (cursor: Cursor): number => cursor.bytes[take(cursor, 1)] ?? 0;

export const bool: Field<boolean> = {
  zero: false,
  read: (cursor) => byte(cursor) !== 0,
  write: (out, value) => out.push(Number(value)),
};

export const text: Field<string> = {
  zero: '',
  read(cursor) {
    const end = cursor.bytes.indexOf(0, cursor.at);
    if (end < 0) throw new RangeError('the packet ends inside a string');
    return cursor.bytes.toString('utf8', take(cursor, end + 1 - cursor.at), end);
  },
  write: (out, value) => out.push(...Buffer.from(value), 0),
};

/** Low bit first. */
export type Bits = Uint8Array;
export const hasBit = (set: Bits, bit: number): boolean => (((set[bit >> 3] ?? 0) >> (bit & 7)) & 1) === 1;

export function bits(size: number): Field<Bits> {
  return {
    zero: new Uint8Array(size),
    // A copy, so that a kept packet does not pin a whole network buffer.
    read(cursor) {
      const set = new Uint8Array(size);
      for (let from = take(cursor, size), index = 0; index < size; index++)
        set[index] = cursor.bytes[from + index] ?? 0;
      return set;
    },
    write: (out, value) => out.push(...value),
  };
}

function list<Item>(
  item: Field<Item>,
  zero: Item[],
  length: (cursor: Cursor, packet: Record<string, unknown>) => number,
): Field<Item[]> {
  return {
    zero,
    read(cursor, packet) {
      const items: Item[] = [];
      for (let left = length(cursor, packet); left > 0; left--) items.push(item.read(cursor, packet, item.zero));
      return items;
    },
    write(out, items) {
      for (const value of items) item.write(out, value);
    },
  };
}

export const fixed = <Item>(item: Field<Item>, length: number): Field<Item[]> =>
  list(item, Array<Item>(length).fill(item.zero), () => length);

/** As long as an earlier field says. */
export const counted = <Item>(item: Field<Item>, lengthField: string): Field<Item[]> =>
  list(item, [], (_cursor, packet) => Number(packet[lengthField]));

const END_OF_CHANGES = 255;

/** Only the entries that changed, as (index, value) pairs. An entry never sent is a hole, and means zero. */
export function sparse<Item>(item: Field<Item>): Field<Item[]> {
  return {
    zero: [],
    read(cursor, packet, previous) {
      const items = previous.slice();
      for (let index = byte(cursor); index !== END_OF_CHANGES; index = byte(cursor))
        items[index] = item.read(cursor, packet, item.zero);
      return items;
    },
    write(out, items) {
      items.forEach((value, index) => {
        out.push(index);
        item.write(out, value);
      });
      out.push(END_OF_CHANGES);
    },
  };
}

export type Values<Fields> = {
  -readonly [Name in keyof Fields]: Fields[Name] extends Field<infer Value> ? Value : never;
};

function struct<Fields extends Record<string, Field<unknown>>>(fields: Fields): Field<Values<Fields>> {
  const entries = Object.entries(fields);
  const build = (value: (field: Field<unknown>) => unknown): Values<Fields> =>
    Object.fromEntries(entries.map(([name, field]) => [name, value(field)])) as Values<Fields>;
  return {
    zero: build((field) => field.zero),
    read: (cursor, packet) => build((field) => field.read(cursor, packet, field.zero)),
    write(out, value) {
      for (const [name, field] of entries) field.write(out, value[name]);
    },
  };
}

export const requirement = struct({ kind: u8, value: s32, range: u8, survives: bool, present: bool, quiet: bool });
export type Requirement = typeof requirement.zero;

const production = struct({ kind: u8, value: u8 });
export type Production = typeof production.zero;

const productions = list(production, [], byte);
export const worklist: Field<Production[]> = {
  ...productions,
  write(out, items) {
    out.push(items.length);
    productions.write(out, items);
  },
};

let unnamed = 0;
export const isUnnamed = (name: string): boolean => name.startsWith('_');

/** Fields that meerkat must read past but has no use for. */
export function skip(...fields: Field<unknown>[]): Record<never, never> {
  return Object.fromEntries(fields.map((field) => [`_${unnamed++}`, field]));
}

const ignored: Field<undefined> = { zero: undefined, read: () => undefined, write: () => {} };

/** Fields after the last useful one. Only their number matters, since it sets the size of the mask. */
export const unread = (count: number): Record<never, never> => skip(...Array<Field<unknown>>(count).fill(ignored));
