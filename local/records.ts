import {
  closeSync,
  existsSync,
  type FSWatcher,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  realpathSync,
  watch,
} from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { parseJsonOrUndefined } from '../lib/json.ts';
import type { Logger } from '../lib/log.ts';
import { warnOfDamage } from '../match/damage.ts';
import { MatchDirectory, parseScoreboard } from '../match/directory.ts';
import { parseManifest } from '../match/manifest.ts';
import type { MatchHandle } from '../match/runtime.ts';
import { openingScoreboard, type Scoreboard } from '../match/scoreboard.ts';
import type { MatchSpec } from '../match/spec.ts';

const FORMAT = 2;
const ENTRY = /^([0-9a-f]{16})\.(json|url)$/;

/** The local counterpart of a Match resource: written at creation, never changed, and removed by deletion. */
export interface MatchRecord {
  id: string;
  createdAt: string;
  spec: MatchSpec;
  /** Which kind of process continues the match. Without one, it ends with the process that created it. */
  owner: string | undefined;
  idempotencyKey: string | undefined;
}

export const SERVER_OWNER = 'serve';
export const experimentOwner = (name: string): string => `run:${name}`;

/** False in a cluster's data directory, which keeps no such records. */
export const wasDeletedHere = (dataDirectory: string, id: string): boolean =>
  existsSync(join(dataDirectory, 'local')) && !existsSync(join(dataDirectory, 'local', 'matches', `${id}.json`));

export type LocalMatch = MatchRecord & MatchHandle;

// Reading synchronously keeps an older read from landing on top of a newer one.
function readIfPresent(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}

const idsIn = (folder: string): string[] => readdirSync(folder).flatMap((name) => ENTRY.exec(name)?.[1] ?? []);
const byAge = (a: LocalMatch, b: LocalMatch): number => Date.parse(a.createdAt) - Date.parse(b.createdAt);

/**
 * The matches of one data directory, as every process that shares it sees them. `local/matches/` has a record for each
 * match not yet deleted. `local/work/` has a file for each that is still to be played or rendered, holding the
 * address of its barrier while one runs.
 */
export class MatchRecords {
  private readonly dataDirectory: string;
  private readonly log: Logger;
  private readonly onDeleted: (id: string) => void;
  /** So that this process reaches its barriers even when the disk is too full to say where they are. */
  private readonly ownBarriers = new Map<string, string>();
  private readonly folder: string;
  private readonly work: string;
  private readonly watchers: FSWatcher[];
  private matches = new Map<string, LocalMatch>();
  private complete = false;
  private newestFirst: LocalMatch[] | undefined;

  constructor(dataDirectory: string, log: Logger, onDeleted: (id: string) => void) {
    this.onDeleted = onDeleted;
    this.dataDirectory = dataDirectory;
    this.log = log;
    mkdirSync(dataDirectory, { recursive: true, mode: 0o700 });
    const root = join(realpathSync(dataDirectory), 'local');
    this.folder = join(root, 'matches');
    this.work = join(root, 'work');
    this.watchers = [this.folder, this.work].map((folder) => {
      // Private, because records hold seeds.
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      return watch(folder, { persistent: false }, (_event, name) => {
        const id = ENTRY.exec(name ?? '')?.[1];
        if (id) this.refresh(id);
      });
    });
  }

  get(id: string): LocalMatch | undefined {
    return this.matches.get(id) ?? this.refresh(id);
  }

  /** Newest first. Only the first call reads every record. */
  all(): LocalMatch[] {
    if (!this.complete) {
      // Held oldest first, so that each later sort finds its input in order.
      const found = idsIn(this.folder).flatMap((id) => this.get(id) ?? []);
      this.matches = new Map(found.sort(byAge).map((match) => [match.id, match]));
      this.complete = true;
    }
    this.newestFirst ??= [...this.matches.values()].sort(byAge).reverse();
    return this.newestFirst;
  }

  /** Reads a match from disk again. One that cannot be read stays as last known, and holds up no other. */
  refresh(id: string): LocalMatch | undefined {
    try {
      const match = this.read(id);
      const known = this.matches.get(id);
      if (match && known) return Object.assign(known, match);
      if (match) this.matches.set(id, match);
      else this.matches.delete(id);
      if (match || known) this.newestFirst = undefined;
      if (known) this.onDeleted(id);
    } catch (error) {
      this.log.error({ match: id, err: error }, 'a match cannot be read');
    }
    return this.matches.get(id);
  }

  async add(record: MatchRecord): Promise<void> {
    try {
      await writeFile(this.workPath(record.id), '');
      await writeFileAtomic(this.recordPath(record.id), JSON.stringify({ format: FORMAT, ...record }));
    } catch (error) {
      await this.finishWork(record.id);
      throw new Error(`it cannot be stored (${(error as Error).message}); check that the data volume has room`);
    }
    this.refresh(record.id);
  }

  async remove(id: string): Promise<void> {
    await rm(this.recordPath(id), { force: true });
    this.refresh(id);
  }

  hasRecord(id: string): boolean {
    return existsSync(this.recordPath(id));
  }

  unfinishedWork(): string[] {
    try {
      return idsIn(this.work);
    } catch (error) {
      this.log.error({ err: error }, 'the list of unfinished matches cannot be read');
      return [];
    }
  }

  async setBarrierUrl(id: string, url: string | undefined): Promise<void> {
    if (url) this.ownBarriers.set(id, url);
    else this.ownBarriers.delete(id);
    await writeFile(this.workPath(id), url ? `${url}\n${this.work}` : '').catch((err) =>
      this.log.error({ match: id, err }, 'other processes cannot find this barrier'),
    );
    this.refresh(id);
  }

  /** Lists again any live match whose work file is lost. */
  restoreWork(): void {
    for (const { id, scoreboard } of this.all()) if (!scoreboard.done) closeSync(openSync(this.workPath(id), 'a'));
  }

  finishWork(id: string): Promise<void> {
    return rm(this.workPath(id), { force: true });
  }

  workPath(id: string): string {
    return join(this.work, `${id}.url`);
  }

  close(): void {
    for (const watcher of this.watchers) watcher.close();
  }

  /** The file also names its own folder, so that a copy of the data directory never calls the original's barrier. */
  private barrierOfAnother(id: string): string | undefined {
    const [url, folder] = readIfPresent(this.workPath(id))?.split('\n') ?? [];
    return folder === this.work ? url : undefined;
  }

  private recordPath(id: string): string {
    return join(this.folder, `${id}.json`);
  }

  /** A record that is damaged, or of format 1, takes its spec from the match's manifest. */
  private parse(directory: MatchDirectory, id: string, text: string): MatchRecord {
    const record = Object(parseJsonOrUndefined(text));
    if (record.format > FORMAT) throw new Error('it was stored by a newer meerkat; upgrade to read it');
    if (record.format === FORMAT && record.spec) return record;
    const spec = parseManifest(readFileSync(directory.manifestPath(), 'utf8'));
    if (record.format === 1) return { ...record, spec, owner: record.keeper };
    warnOfDamage(`${this.recordPath(id)} is damaged; its match is taken from its manifest`);
    const owner = spec.experiment ? experimentOwner(spec.experiment) : SERVER_OWNER;
    return { id, createdAt: spec.createdAt, spec, owner, idempotencyKey: undefined };
  }

  /** Undefined if it is not written yet, or is being rebuilt. */
  private scoreboardIn(directory: MatchDirectory, id: string): Scoreboard | undefined {
    try {
      return parseScoreboard(readFileSync(directory.scoreboardPath()));
    } catch {
      const readAgain = (found: Scoreboard | undefined) => found && this.refresh(id);
      directory.scoreboard().then(readAgain, ({ message }) => warnOfDamage(message));
      return undefined;
    }
  }

  private read(id: string): LocalMatch | undefined {
    const text = readIfPresent(this.recordPath(id));
    if (text === undefined) return undefined;
    const directory = MatchDirectory.of(this.dataDirectory, id);
    const record = this.parse(directory, id, text);
    const scoreboard = this.scoreboardIn(directory, id) ?? openingScoreboard({ ...record.spec, id });
    const url = scoreboard.done ? undefined : (this.ownBarriers.get(id) ?? this.barrierOfAnother(id));
    const { experiment, trial } = record.spec;
    return { ...record, experiment, trial, scoreboard, barrierUrl: url || undefined };
  }
}
