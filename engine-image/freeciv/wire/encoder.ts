import { bool, isUnnamed, u8, u16 } from './fields.ts';
import type { Body, Layout } from './layout.ts';
import { REQUESTS } from './requests.ts';

/** A packet with its header. It carries every field, so that the sender needs no memory of earlier ones. */
export function encodePacket(layout: Layout, body: Record<string, unknown>, idField = u16): Buffer {
  const fields = Object.entries(layout.fields);
  const keys = layout.keyed ? 1 : 0;
  const mask = Array<number>(layout.whole ? 0 : Math.ceil((fields.length - keys) / 8)).fill(0);
  const values: number[] = [];
  fields.forEach(([name, field], index) => {
    const value = isUnnamed(name) ? field.zero : body[name];
    const bit = index - keys;
    if (layout.whole || field !== bool) field.write(values, value);
    if (!layout.whole && bit >= 0 && value !== false) mask[bit >> 3] = (mask[bit >> 3] ?? 0) | (1 << (bit & 7));
  });
  const header = [0, 0];
  idField.write(header, layout.id);
  const packet = Buffer.from([...header, ...mask, ...values]);
  packet.writeUInt16BE(packet.length);
  return packet;
}

export type RequestName = keyof typeof REQUESTS;
export type RequestBody<Name extends RequestName> = Body<typeof REQUESTS, Name>;

export function encodeRequest<Name extends RequestName>(name: Name, body: RequestBody<Name>): Buffer {
  // A packet's id has one byte until the engine accepts the connection, and two from then on.
  return encodePacket(REQUESTS[name], body, name === 'SERVER_JOIN_REQ' ? u8 : u16);
}
