import { readFile, stat } from 'node:fs/promises';
import { zstdDecompressSync } from 'node:zlib';
import { LRUCache } from 'lru-cache';
import { ifPresent } from '../../lib/files.ts';
import { isJsonObject, parseJsonOrUndefined } from '../../lib/json.ts';
import { LIMITS } from '../../seat/limits.ts';
import type { Role } from '../../seat/seats.ts';
import type { MatchDirectory } from '../directory.ts';
import { fileCache } from '../file-cache.ts';
import type { StoredEntry } from './entries.ts';
import { type Frame, packedTranscriptPath, readFrames } from './file.ts';
import { expanded, turnOfReference } from './references.ts';

/** A request refers to its own turn, to the turns that it recalls, and to the one in which its driver started. */
const TURNS_KEPT = 32;

const parseLines = (lines: string[]): StoredEntry[] => lines.map(parseJsonOrUndefined).filter(isJsonObject);

/** The file that holds a role's transcript, if it has one. Format 1 stored plain JSON lines. */
export async function transcriptFile(directory: MatchDirectory, seat: number, role: Role): Promise<string | undefined> {
  for (const path of [packedTranscriptPath(directory, seat, role), directory.transcriptPath(seat, role)]) {
    if (await ifPresent(stat(path))) return path;
  }
  return undefined;
}

/** One role's transcript as it stood when it was opened. Only the turns that are asked for are unpacked and parsed. */
export class Transcript {
  private readonly plain: Buffer;
  private readonly frames: Map<number, Frame[]>;
  private readonly byId = new LRUCache<number, Map<unknown, StoredEntry>>({
    max: TURNS_KEPT,
    memoMethod: (turn) => new Map(this.stored(turn).map((entry) => [entry.id, entry])),
  });

  private constructor(plain: Buffer, frames: Frame[]) {
    this.plain = plain;
    // A request that was sent again after a crash may have been stored twice.
    const last = new Map(frames.map((frame) => [frame.key, frame]));
    this.frames = Map.groupBy(
      frames.filter((frame) => !frame.key || last.get(frame.key) === frame),
      ({ turn }) => turn,
    );
  }

  /** Undefined if the role has none. */
  static async open(directory: MatchDirectory, seat: number, role: Role): Promise<Transcript | undefined> {
    const plain = await ifPresent(readFile(directory.transcriptPath(seat, role)));
    const { frames } = await readFrames(packedTranscriptPath(directory, seat, role));
    return plain || frames.length > 0 ? new Transcript(plain ?? Buffer.alloc(0), frames) : undefined;
  }

  /** One turn's entries in full, each request as it was sent. The system prompt is in turn 0. */
  turn(turn: number): StoredEntry[] {
    return [...this.plainTurn(turn), ...this.expand(this.stored(turn), true)];
  }

  /**
   * Every entry, in order. Requests keep their references unless `wholeRequests` is set, because in full they are
   * many times the size of the rest. The `text` entries that they refer to then come too.
   */
  *entries({ wholeRequests = false } = {}): Generator<StoredEntry> {
    yield* parseLines(this.plain.toString().split('\n'));
    for (const turn of [...this.frames.keys()].sort((a, b) => a - b)) {
      yield* this.expand(this.stored(turn), wholeRequests);
    }
  }

  private plainTurn(turn: number): StoredEntry[] {
    const { plain } = this;
    const field = `"turn":${turn}`;
    const lines: string[] = [];
    for (let at = plain.indexOf(field); at >= 0;) {
      const end = plain.indexOf('\n', at) + 1 || plain.length;
      lines.push(plain.toString('utf8', plain.lastIndexOf('\n', at) + 1, end));
      at = plain.indexOf(field, end);
    }
    return parseLines(lines).filter((entry) => entry.turn === turn);
  }

  private stored(turn: number): StoredEntry[] {
    return (this.frames.get(turn) ?? []).flatMap(({ packed, unpackedBytes }) => {
      try {
        return parseLines(zstdDecompressSync(packed, { maxOutputLength: unpackedBytes }).toString().split('\n'));
      } catch {
        return [{ turn, kind: 'event', text: 'Some entries are missing here, because the file is damaged.' }];
      }
    });
  }

  private expand(entries: StoredEntry[], wholeRequests: boolean): StoredEntry[] {
    // An outside driver could refer to one text a million times.
    let room: number = LIMITS.transcriptBytesPerRole;
    const textAt = (reference: string): string | undefined => {
      const [id, field = ''] = reference.split('.');
      const turn = turnOfReference(reference);
      const text = room > 0 && this.frames.has(turn) ? this.byId.memo(turn).get(id)?.[field] : undefined;
      if (typeof text !== 'string') return undefined;
      room -= text.length;
      return text;
    };
    return entries
      .filter(({ kind, id }) => !(wholeRequests && kind === 'text' && id))
      .map((entry) => (entry.kind === 'request' && !wholeRequests ? entry : expanded(entry, textAt)))
      .filter(isJsonObject);
  }
}

const recentTranscripts = fileCache<Transcript | undefined>(2);

/** For a reader who goes from turn to turn. The file is read again only when it has grown. */
export async function cachedTranscript(
  directory: MatchDirectory,
  seat: number,
  role: Role,
): Promise<Transcript | undefined> {
  const path = await transcriptFile(directory, seat, role);
  return path ? recentTranscripts(path, () => Transcript.open(directory, seat, role)) : undefined;
}
