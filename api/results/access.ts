import type { RouterContext } from '@koa/router';
import type { Context } from 'koa';
import { LRUCache } from 'lru-cache';
import { isKeptSecret } from '../../experiments/record.ts';
import { Refusal } from '../../lib/refusal.ts';
import { MatchDirectory } from '../../match/directory.ts';
import type { Manifest } from '../../match/manifest.ts';
import { liveMatches, type MatchHandle } from '../../match/runtime.ts';
import type { ApiContext } from '../context.ts';
import { findManifest } from '../matches.ts';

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
      fetchMethod: async (id) => {
        // A match whose manifest is damaged fails, so nobody plays in its world.
        const reading = MatchDirectory.of(context.dataDirectory, id).manifest();
        return (await reading.catch(() => undefined))?.seed;
      },
    });
  }

  async allows(ctx: Context, manifest: Manifest): Promise<boolean> {
    return (await this.context.isHarness(ctx)) || this.isPublic(manifest);
  }

  /** The directory of the match in the path. Refuses with 401 or 403 a caller who may not read its results. */
  async open(ctx: RouterContext): Promise<MatchDirectory> {
    const manifest = await findManifest(this.context, ctx.params.id);
    const directory = MatchDirectory.of(this.context.dataDirectory, manifest.id);
    ctx.set('Cache-Control', 'private, no-cache');
    if (await this.allows(ctx, manifest)) return directory;
    await this.context.requireHarness(ctx).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      const reason = `this match's world is still in play, so only its scoreboard is public: ${error.message}`;
      throw new Refusal(error.status, reason);
    });
    return directory;
  }

  private async isPublic(manifest: Manifest): Promise<boolean> {
    const { runtime, dataDirectory } = this.context;
    const playsInItsWorld = async ({ id }: MatchHandle): Promise<boolean> => {
      if ((await this.seeds.fetch(id)) !== manifest.seed) return false;
      // The directory learns of a match's end before the runtime does.
      const reading = MatchDirectory.of(dataDirectory, id).scoreboard();
      return !(await reading.catch(() => undefined))?.done;
    };
    const playing = await Promise.all((await liveMatches(runtime)).map(playsInItsWorld));
    return !playing.includes(true) && !(await isKeptSecret(dataDirectory, manifest));
  }
}
