import { createHash } from 'node:crypto';
import { appendFileSync, constants, writeSync } from 'node:fs';
import { type FileHandle, open, readFile } from 'node:fs/promises';
import { ifPresent } from '../../lib/files.ts';
import type { MatchDirectory } from '../../match/directory.ts';
import { Unplayable } from '../freeciv/errors.ts';
import type { JournalEntry } from './journal-entries.ts';
import { type OwnedJournal, takeJournal } from './journal-owner.ts';

const LINK_LENGTH = 16;
const PREFIX = '{"link":"';
const INFIX = '","entry":';
const NEWLINE = 0x0a;

/** Each line's link is a digest of its entry and the link before; the first follows from the manifest. */
const linkOf = (previous: string | Buffer, entry: string | Buffer): string =>
  createHash('sha256').update(previous).update(entry).digest('hex').slice(0, LINK_LENGTH);

const lineOf = (link: string, entry: string): string => `${PREFIX}${link}${INFIX}${entry}}\n`;

export interface JournalContents {
  entries: JournalEntry[];
  /** The whole lines, their length, and the last one's link. */
  bytes: Buffer;
  size: number;
  link: string;
}

/** A last line that is torn was never acknowledged, and is dropped. Damage anywhere else is an error. */
export function parseJournal(manifest: Buffer, bytes: Buffer): JournalContents {
  const contents: JournalContents = { entries: [], bytes, size: 0, link: linkOf('', manifest) };
  for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE, contents.size)) {
    const line = bytes.toString('utf8', contents.size, end + 1);
    const entry = line.slice(PREFIX.length + LINK_LENGTH + INFIX.length, -2);
    const link = linkOf(contents.link, entry);
    if (line !== lineOf(link, entry)) {
      if (end + 1 === bytes.length) break;
      const number = contents.entries.length + 1;
      const damaged = number === 1 ? 'the journal or match.json' : 'the journal';
      throw new Unplayable(
        `turn ${Math.max(1, contents.entries.at(-1)?.turn ?? 1)}: ${damaged} was damaged or edited, at line ${number}`,
      );
    }
    contents.entries.push(JSON.parse(entry));
    contents.size = end + 1;
    contents.link = link;
  }
  return { ...contents, bytes: bytes.subarray(0, contents.size) };
}

export async function readJournal(directory: MatchDirectory): Promise<JournalContents> {
  return parseJournal(
    await readFile(directory.manifestPath()),
    (await ifPresent(readFile(directory.journalPath()))) ?? Buffer.alloc(0),
  );
}

/**
 * The same, for play to go on from. A journal that has lost its end looks like that of an earlier moment, so it is
 * checked against the length that it once had, and against the turns that were recorded.
 */
export async function readWholeJournal(directory: MatchDirectory, resumedTurn = 0): Promise<JournalContents> {
  const hadLength = Number(await ifPresent(readFile(directory.journalLengthPath(), 'utf8'))) || 0;
  const recorded = await directory.latestTurnOnDisk();
  const contents = await readJournal(directory);
  const turn = contents.entries.findLast(({ type }) => type === 'turn')?.turn ?? resumedTurn;
  if (contents.size >= hadLength && turn >= recorded) return contents;
  const found = contents.size === 0 ? 'is missing or empty' : `is cut short, on turn ${turn}`;
  throw new Unplayable(`journal.jsonl ${found}, though the match had reached turn ${recorded}; resume it from a save`);
}

/** The append-only record of a match. Entries written close together share one sync. */
export class Journal {
  private readonly file: FileHandle;
  private readonly lengthFile: FileHandle;
  private readonly checkOwner: () => Promise<void>;
  private link: string;
  private written: number;
  private synced: number;
  private syncing: Promise<void> | undefined;

  private constructor(
    { file, contents: { size, link }, checkOwner }: OwnedJournal<JournalContents>,
    lengthFile: FileHandle,
  ) {
    this.checkOwner = checkOwner;
    this.file = file;
    this.lengthFile = lengthFile;
    this.link = link;
    this.written = size;
    this.synced = size;
  }

  static async open(
    directory: MatchDirectory,
    resumedTurn?: number,
    podTime?: number,
  ): Promise<{ journal: Journal; entries: JournalEntry[] }> {
    const owned = await takeJournal(directory, podTime, () => readWholeJournal(directory, resumedTurn));
    const lengthFile = await open(directory.journalLengthPath(), constants.O_WRONLY | constants.O_CREAT);
    return { journal: new Journal(owned, lengthFile), entries: owned.contents.entries };
  }

  append(entry: JournalEntry): void {
    const json = JSON.stringify(entry);
    const link = linkOf(this.link, json);
    const line = Buffer.from(lineOf(link, json));
    appendFileSync(this.file.fd, line);
    this.link = link;
    this.written += line.length;
  }

  /** Resolves once all that has been appended so far is on disk. After one failure it always rejects. */
  async durable(): Promise<void> {
    const wanted = this.written;
    while (this.synced < wanted) {
      this.syncing ??= this.sync();
      await this.syncing;
    }
  }

  /** Whatever did not reach the disk was never acknowledged, so it goes. */
  async close(): Promise<void> {
    await this.durable().catch(() => {});
    await this.file.truncate(this.synced).finally(() => Promise.all([this.file.close(), this.lengthFile.close()]));
  }

  private async sync(): Promise<void> {
    const size = this.written;
    await this.file.datasync();
    await this.checkOwner();
    // Written after the sync and needing none itself, it may lag behind the journal but is never ahead.
    writeSync(this.lengthFile.fd, String(size).padStart(16, '0'), 0);
    this.synced = size;
    this.syncing = undefined;
  }
}
