import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { ifPresent } from '../../lib/files.ts';
import type { Logger } from '../../lib/log.ts';
import { MatchDirectory } from '../../match/directory.ts';
import { isMatchId } from '../../match/spec.ts';

/** A folder that changed this recently may change again without its time stamp moving. */
const SETTLE_MS = 2000;
const READS_AT_ONCE = 64;

/** The ids of all stored matches, newest first. It reads each manifest once, and the folder only when that changes. */
export class Catalogue {
  private readonly dataDirectory: string;
  private readonly log: Logger;
  private readonly createdAt = new Map<string, string>();
  /** Folders whose manifest has not been seen yet. */
  private unread: string[] = [];
  private ordered: string[] = [];
  private listedAt: number | undefined;
  private refreshing: Promise<void> | undefined;

  constructor(dataDirectory: string, log: Logger) {
    this.dataDirectory = dataDirectory;
    this.log = log;
  }

  async ids(): Promise<readonly string[]> {
    this.refreshing ??= this.refresh().finally(() => {
      this.refreshing = undefined;
    });
    await this.refreshing;
    return this.ordered;
  }

  private async refresh(): Promise<void> {
    await this.relist();
    const known = this.createdAt.size;
    const unread = this.unread.splice(0);
    while (unread.length > 0) await Promise.all(unread.splice(0, READS_AT_ONCE).map((id) => this.read(id)));
    if (this.createdAt.size === known) return;
    const added = [...this.createdAt.keys()].slice(known);
    const age = (id: string): string => this.createdAt.get(id) ?? '';
    this.ordered = [...added, ...this.ordered].sort((a, b) => (age(a) === age(b) ? 0 : age(a) < age(b) ? 1 : -1));
  }

  private async relist(): Promise<void> {
    const folder = join(this.dataDirectory, 'matches');
    const changedAt = (await ifPresent(stat(folder)))?.mtimeMs;
    if (changedAt === undefined || changedAt === this.listedAt) return;
    const settled = Date.now() - changedAt > SETTLE_MS;
    const present = new Set(await readdir(folder));
    for (const id of this.ordered) if (!present.has(id)) this.createdAt.delete(id);
    this.ordered = this.ordered.filter((id) => present.has(id));
    this.unread = [...present].filter((id) => !this.createdAt.has(id) && isMatchId(id));
    this.listedAt = settled ? changedAt : undefined;
  }

  private async read(id: string): Promise<void> {
    try {
      const manifest = await MatchDirectory.of(this.dataDirectory, id).manifest();
      if (manifest) this.createdAt.set(id, manifest.createdAt);
      else this.unread.push(id);
    } catch (error) {
      this.log.warn({ err: error, match: id }, 'a stored match cannot be read, and is left off the list');
    }
  }
}
