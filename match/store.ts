import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { inBatches } from '../lib/batches.ts';
import { ifPresent } from '../lib/files.ts';
import { compareText } from '../lib/names.ts';
import { SerialQueue } from '../lib/serial-queue.ts';
import { warnOfDamage } from './damage.ts';
import { MatchDirectory } from './directory.ts';
import type { Manifest } from './manifest.ts';
import { isMatchId } from './spec.ts';

/** A folder that changed this recently may change again without its time stamp moving. */
const SETTLE_MS = 2000;
const READS_AT_ONCE = 64;

export type Indexed<Kept> = Kept & Pick<Manifest, 'id' | 'createdAt'>;

/**
 * The index of a data directory's matches. It reads each manifest once, and the folder only when that changes.
 * A match that cannot be read is named in the log and left out, and is tried again each time.
 */
export class MatchStore<Kept extends object = object> {
  /** By id, why a match is left out. */
  readonly damaged = new Map<string, string>();
  private readonly folder: string;
  private readonly keep: (manifest: Manifest) => Kept;
  private readonly known = new Map<string, Indexed<Kept>>();
  private readonly unread = new Set<string>();
  private ordered: Indexed<Kept>[] = [];
  private listedAt: number | undefined;
  private readonly refreshes = new SerialQueue();

  /** `keep` picks what is held in memory of each manifest. */
  constructor(dataDirectory: string, keep: (manifest: Manifest) => Kept) {
    this.folder = join(dataDirectory, 'matches');
    this.keep = keep;
  }

  /** Newest first. */
  list(): Promise<readonly Indexed<Kept>[]> {
    return this.refreshes.add(async () => {
      await this.relist();
      const added = (await inBatches([...this.unread], READS_AT_ONCE, (id) => this.read(id))).flat();
      if (added.length > 0)
        this.ordered = [...added, ...this.ordered].sort((a, b) => compareText(b.createdAt, a.createdAt));
      return this.ordered;
    });
  }

  /** Of every match's folder, also one without a manifest: a match that could not start has only a scoreboard. */
  async ids(): Promise<string[]> {
    await this.list();
    return [...this.known.keys(), ...this.unread];
  }

  private async relist(): Promise<void> {
    const changedAt = (await ifPresent(stat(this.folder)))?.mtimeMs;
    if (changedAt === undefined || changedAt === this.listedAt) return;
    const settled = Date.now() - changedAt > SETTLE_MS;
    const present = new Set(await readdir(this.folder));
    for (const ids of [this.known, this.unread, this.damaged]) {
      for (const id of ids.keys()) if (!present.has(id)) ids.delete(id);
    }
    this.ordered = this.ordered.filter(({ id }) => present.has(id));
    for (const name of present) {
      if (this.known.has(name) || name.startsWith('.')) continue;
      if (isMatchId(name)) this.unread.add(name);
      else warnOfDamage(`${join(this.folder, name)} is not named like a match, and is left out`);
    }
    this.listedAt = settled ? changedAt : undefined;
  }

  private async read(id: string): Promise<Indexed<Kept>[]> {
    const directory = new MatchDirectory(join(this.folder, id));
    try {
      const manifest = await directory.manifest();
      if (!manifest) return [];
      // A copy of a match under another name is not a second result.
      if (manifest.id !== id) throw new Error(`${directory.manifestPath()} is that of match ${manifest.id}`);
      const indexed = { ...this.keep(manifest), id, createdAt: manifest.createdAt };
      this.known.set(id, indexed);
      for (const ids of [this.unread, this.damaged]) ids.delete(id);
      return [indexed];
    } catch (error) {
      this.damaged.set(id, (error as Error).message);
      warnOfDamage(`${(error as Error).message}, so its match is left out; restore the file, or remove the folder`);
      return [];
    }
  }
}

/** The names of the experiments that these matches belong to. */
export const experimentsIn = (matches: readonly { experiment?: string | null | undefined }[]): string[] => [
  ...new Set(matches.flatMap(({ experiment }) => experiment ?? [])),
];
