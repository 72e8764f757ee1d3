import { stat } from 'node:fs/promises';
import { MatchDirectory } from '../match/directory.ts';
import { renderState } from '../match/recap/media.ts';
import type { Scoreboard } from '../match/scoreboard.ts';
import type { ApiContext } from './context.ts';

const RECENT_MS = 30 * 60_000;
/** An old directory changes again only when it is rendered late. */
const RECHECK_MS = 5 * 60_000;

export interface Ending {
  scoreboard: Scoreboard;
  renderFailed: boolean;
}

/**
 * The matches that have just stopped, read from their directories. Alerts need this: a match can lose a seat, end and
 * be deleted before Prometheus next scrapes its barrier.
 */
export class RecentEndings {
  private readonly context: Pick<ApiContext, 'dataDirectory' | 'log' | 'store'>;
  private readonly old = new Set<string>();
  private recheckAt = 0;

  constructor(context: RecentEndings['context']) {
    this.context = context;
  }

  async read(live: ReadonlySet<string>, now: number = Date.now()): Promise<Ending[]> {
    const { store, log } = this.context;
    if (now >= this.recheckAt) {
      this.old.clear();
      this.recheckAt = now + RECHECK_MS;
    }
    const stored = await store.ids();
    const endings: Ending[] = [];
    // One at a time, which leaves the file system's threads to the requests that someone is waiting for.
    for (const id of stored.filter((id) => !this.old.has(id) && !live.has(id))) {
      const ending = await this.endingOf(id, now).catch((err) => log.debug({ err, match: id }, 'cannot be read'));
      if (ending) endings.push(ending);
    }
    return endings;
  }

  private async endingOf(id: string, now: number): Promise<Ending | undefined> {
    const directory = MatchDirectory.of(this.context.dataDirectory, id);
    if (now - (await stat(directory.root)).mtimeMs > RECENT_MS) {
      this.old.add(id);
      return undefined;
    }
    const scoreboard = await directory.scoreboard();
    return scoreboard && { scoreboard, renderFailed: (await renderState(directory)).state === 'failed' };
  }
}
