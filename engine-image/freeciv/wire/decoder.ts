import { bool, type Cursor, type Field, hasBit, isUnnamed, take } from './fields.ts';
import type { Layout, Packet, PacketTable } from './layout.ts';

type Fields = Record<string, unknown>;

interface Known {
  name: string;
  layout: Layout;
  fields: { name: string; field: Field<unknown>; kept: boolean }[];
  zero: Fields;
  /** The last packet of each key. */
  last: Map<unknown, Fields>;
}

/** Turns one connection's packets into whole values. Types outside the table are passed over. */
export class Decoder<Table extends PacketTable> {
  private readonly known = new Map<number, Known>();

  constructor(table: Table) {
    for (const [name, layout] of Object.entries(table)) {
      const fields = Object.entries(layout.fields).map(([name, field]) => ({ name, field, kept: !isUnnamed(name) }));
      const zero = Object.fromEntries(fields.filter(({ kept }) => kept).map(({ name, field }) => [name, field.zero]));
      this.known.set(layout.id, { name, layout, fields, zero, last: new Map() });
    }
  }

  /** `cursor` stands just after the packet's header. */
  decode(id: number, cursor: Cursor): Packet<Table> | undefined {
    const known = this.known.get(id);
    if (!known) return undefined;
    const body = known.layout.whole ? readWhole(known, cursor) : readDelta(known, cursor);
    for (const other of known.layout.evicts ?? []) this.known.get(other)?.last.delete(body.id);
    return { name: known.name, body } as Packet<Table>;
  }

  forgetPlayer(): void {
    for (const { layout, last } of this.known.values()) if (layout.perPlayer) last.clear();
  }
}

function readWhole({ fields }: Known, cursor: Cursor): Fields {
  const body: Fields = {};
  for (const { name, field, kept } of fields) {
    const value = field.read(cursor, body, field.zero);
    if (kept) body[name] = value;
  }
  return body;
}

function readDelta({ layout, fields, zero, last }: Known, cursor: Cursor): Fields {
  const keys = layout.keyed ? 1 : 0;
  const { bytes } = cursor;
  const mask = 8 * take(cursor, Math.ceil((fields.length - keys) / 8));
  const key = layout.keyed ? fields[0]?.field.read(cursor, zero, 0) : undefined;
  const body = { ...(last.get(key) ?? zero) };
  let bit = -keys;
  for (const { name, field, kept } of fields) {
    if (bit < 0) body[name] = key;
    else if (field === bool) {
      if (kept) body[name] = hasBit(bytes, mask + bit);
    } else if (hasBit(bytes, mask + bit)) {
      const value = field.read(cursor, body, kept ? body[name] : field.zero);
      if (kept) body[name] = value;
    }
    bit++;
  }
  last.set(key, body);
  return body;
}
