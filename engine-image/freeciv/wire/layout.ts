import type { Field, Values } from './fields.ts';

/**
 * One packet type. Unless it is `whole`, its body is a bit mask, the key, and then only the fields that
 * differ from the last packet of that type and key. A boolean's bit is its value.
 */
export interface Layout {
  id: number;
  fields: Record<string, Field<unknown>>;
  /** The first field is the key, and has no bit. */
  keyed?: boolean;
  whole?: boolean;
  /** The engine forgets what it sent of these when the connection changes player. */
  perPlayer?: boolean;
  /** Packet ids whose memory of this packet's first field is dropped. */
  evicts?: readonly number[];
}

export type PacketTable = Record<string, Layout>;

export type Body<Table extends PacketTable, Name extends keyof Table> = Values<Table[Name]['fields']>;

export type Packet<Table extends PacketTable> = {
  [Name in keyof Table]: { name: Name; body: Body<Table, Name> };
}[keyof Table];
