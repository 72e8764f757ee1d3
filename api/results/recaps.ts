import { LRUCache } from 'lru-cache';
import { asJson, readStored } from '../../match/damage.ts';
import type { MatchDirectory } from '../../match/directory.ts';
import { RECAP_FORMAT, type Recap } from '../../match/recap/format.ts';
import { buildRecap } from '../../match/recap/recap.ts';

/** Serves recaps, building one again only when its match has moved on. */
export class Recaps {
  private readonly recent = new LRUCache<string, Recap, MatchDirectory>({
    max: 32,
    // A read that is under way when its entry is evicted must still finish.
    ignoreFetchAbort: true,
    fetchMethod: async (_key, _stale, { context: directory }) => {
      const stored = await readStored(directory.recapPath(), asJson<Recap | null>).catch(() => undefined);
      return stored?.done && stored.format === RECAP_FORMAT ? stored : buildRecap(directory);
    },
  });

  /** For a match that has a manifest. */
  async of(directory: MatchDirectory): Promise<Recap> {
    const scoreboard = await directory.scoreboard();
    const chat = await directory.chatOfOpenTurn(scoreboard?.turn ?? 0);
    const state = JSON.stringify([directory.root, scoreboard, chat.length]);
    return this.recent.forceFetch(state, { context: directory });
  }
}
