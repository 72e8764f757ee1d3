import { inflateSync } from 'node:zlib';
import type { Cursor } from './fields.ts';

const JUMBO = 0xffff;
const COMPRESSED = 16385;
const MAX_BYTES = 64 * 1024 * 1024;

/** Cuts a byte stream into packets, each without its length, and unpacks compressed runs of them. */
export class Framer {
  private partial: Buffer = Buffer.alloc(0);
  private readonly onPacket: (packet: Cursor) => void;

  constructor(onPacket: (packet: Cursor) => void) {
    this.onPacket = onPacket;
  }

  push(chunk: Buffer): void {
    this.partial = this.split(this.partial.length > 0 ? Buffer.concat([this.partial, chunk]) : chunk, true);
  }

  /** Returns the bytes of a frame that has not fully arrived. */
  private split(bytes: Buffer, mayBeCompressed: boolean): Buffer {
    let at = 0;
    while (bytes.length - at >= 2) {
      const mark = (bytes[at] ?? 0) * 256 + (bytes[at + 1] ?? 0);
      const header = mark === JUMBO ? 6 : 2;
      if (bytes.length - at < header) break;
      const compressed = mark >= COMPRESSED;
      const size = mark === JUMBO ? bytes.readUInt32BE(at + 2) : compressed ? mark - COMPRESSED : mark;
      if (size <= header || size > MAX_BYTES || (compressed && !mayBeCompressed))
        throw new RangeError(`no frame is ${size} bytes long here`);
      if (bytes.length - at < size) break;
      if (compressed) this.unpack(bytes.subarray(at + header, at + size));
      else this.onPacket({ bytes, at: at + header, end: at + size });
      at += size;
    }
    return bytes.subarray(at);
  }

  private unpack(zipped: Buffer): void {
    const rest = this.split(inflateSync(zipped, { maxOutputLength: MAX_BYTES }), false);
    if (rest.length > 0) throw new RangeError('a compressed frame ends inside a packet');
  }
}
