// A transcript's file is a series of zstd frames of JSON lines, so `zstd -dc` prints it. Before each frame stands a
// skippable one (RFC 8878, 3.1.2) with the frame's turn and size, by which a reader finds one turn.
import { hash } from 'node:crypto';
import { appendFile, mkdir, readFile, truncate } from 'node:fs/promises';
import { dirname } from 'node:path';
import { constants, zstdCompressSync } from 'node:zlib';
import { ifPresent } from '../../lib/files.ts';
import { LIMITS } from '../../seat/limits.ts';
import type { Role } from '../../seat/seats.ts';
import type { MatchDirectory } from '../directory.ts';
import type { StoredEntry } from './entries.ts';

const SKIPPABLE_FRAME = 0x184d2a50;
const KEY_BYTES = 8;
/** Five numbers (the magic, the length of the rest, the turn, the frame's size packed and unpacked), then the key. */
const HEADER_BYTES = 20 + KEY_BYTES;
const NO_KEY = '00'.repeat(KEY_BYTES);

export interface Frame {
  turn: number;
  packed: Buffer;
  unpackedBytes: number;
  /** From the Idempotency-Key of the request that brought it. */
  key: string | undefined;
}

export const packedTranscriptPath = (directory: MatchDirectory, seat: number, role: Role): string =>
  `${directory.transcriptPath(seat, role)}.zst`;

/** The whole frames. What follows them was torn by a crash. */
export async function readFrames(path: string): Promise<{ frames: Frame[]; size: number }> {
  const bytes = (await ifPresent(readFile(path))) ?? Buffer.alloc(0);
  const frames: Frame[] = [];
  let size = 0;
  while (size + HEADER_BYTES <= bytes.length && bytes.readUInt32LE(size) === SKIPPABLE_FRAME) {
    const start = size + HEADER_BYTES;
    const end = start + bytes.readUInt32LE(size + 12);
    if (end > bytes.length) break;
    const key = bytes.toString('hex', start - KEY_BYTES, start);
    frames.push({
      turn: bytes.readUInt32LE(size + 8),
      unpackedBytes: bytes.readUInt32LE(size + 16),
      packed: bytes.subarray(start, end),
      key: key === NO_KEY ? undefined : key,
    });
    size = end;
  }
  return { frames, size };
}

function frameOf(turn: number, lines: Buffer, key: string | undefined): Buffer {
  const packed = zstdCompressSync(lines, { params: { [constants.ZSTD_c_checksumFlag]: 1 } });
  const header = Buffer.alloc(HEADER_BYTES);
  for (const [index, number] of [SKIPPABLE_FRAME, HEADER_BYTES - 8, turn, packed.length, lines.length].entries()) {
    header.writeUInt32LE(number, 4 * index);
  }
  if (key) hash('sha256', `${turn} ${key}`, 'buffer').copy(header, HEADER_BYTES - KEY_BYTES);
  return Buffer.concat([header, packed]);
}

/** Appends to one role's transcript. It must be the file's only writer, and be called once at a time. */
export class TranscriptWriter {
  private readonly path: string;
  private unpackedBytes: number | undefined;

  constructor(path: string) {
    this.path = path;
  }

  /** False once the transcript is full, so that no seat can fill the disk. */
  async append(entries: readonly StoredEntry[], openTurn: number, key?: string): Promise<boolean> {
    const turnOf = ({ turn }: StoredEntry): number =>
      typeof turn === 'number' && Number.isInteger(turn) && turn >= 0 && turn <= openTurn ? turn : openTurn;
    const turns = [...Map.groupBy(entries, turnOf)].map(([turn, ofTurn]) => ({
      turn,
      lines: Buffer.from(ofTurn.map((entry) => `${JSON.stringify(entry)}\n`).join('')),
    }));
    const before = this.unpackedBytes ?? (await this.recover());
    const total = turns.reduce((sum, { lines }) => sum + lines.length, before);
    const fits = total <= LIMITS.transcriptBytesPerRole;
    // Unknown, should the write fail half-way.
    this.unpackedBytes = undefined;
    if (fits) await appendFile(this.path, Buffer.concat(turns.map(({ turn, lines }) => frameOf(turn, lines, key))));
    this.unpackedBytes = fits ? total : before;
    return fits;
  }

  private async recover(): Promise<number> {
    await mkdir(dirname(this.path), { recursive: true });
    const { frames, size } = await readFrames(this.path);
    await ifPresent(truncate(this.path, size));
    return frames.reduce((sum, { unpackedBytes }) => sum + unpackedBytes, 0);
  }
}
