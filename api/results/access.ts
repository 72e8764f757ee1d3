import type { Context } from 'koa';
import { LRUCache } from 'lru-cache';
import { isKeptSecret } from '../../experiments/record.ts';
import { Refusal } from '../../lib/refusal.ts';
import { MatchDirectory } from '../../match/directory.ts';
import type { Manifest } from '../../match/manifest.ts';
import type { ApiContext } from '../context.ts';

/**
 * Who may read a match's recap, media and transcripts. They show the whole world, so they are not public while anyone
 * is playing in that world, or is going to. A resumed match keeps its source's seed, so the seed names the world.
 */
export class ResultsAccess {
  private readonly context: ApiContext;
  private readonly seeds: LRUCache<string, number>;

  constructor(context: ApiContext) {
    this.context = context;
    this.seeds = new LRUCache({
      max: 10_000,
      // A match whose manifest is damaged fails, so nobody plays in its world.
      fetchMethod: async (id) =>
        (
          await MatchDirectory.of(context.dataDirectory, id)
            .manifest()
            .catch(() => undefined)
        )?.seed,
    });
  }

  async isPublic(manifest: Manifest): Promise<boolean> {
    const { seed } = manifest;
    const { runtime, dataDirectory } = this.context;
    const running = (await runtime.list()).filter(({ scoreboard }) => !scoreboard.done);
    const live = await Promise.all(
      running.map(
        // The directory learns of a match's end before the runtime does.
        async ({ id }) =>
          (await this.seeds.fetch(id)) === seed &&
          !(
            await MatchDirectory.of(dataDirectory, id)
              .scoreboard()
              .catch(() => undefined)
          )?.done,
      ),
    );
    return !live.includes(true) && !(await isKeptSecret(dataDirectory, manifest));
  }

  /** Refuses with 401 or 403. */
  async require(ctx: Context, manifest: Manifest): Promise<void> {
    ctx.set('Cache-Control', 'private, no-cache');
    if ((await this.context.isHarness(ctx)) || (await this.isPublic(manifest))) return;
    await this.context.requireHarness(ctx).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      throw new Refusal(
        error.status,
        `this match's world is still in play, so only its scoreboard is public: ${error.message}`,
      );
    });
  }
}
