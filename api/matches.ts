import { finished } from 'node:stream';
import type { Context } from 'koa';
import { Refusal } from '../lib/refusal.ts';
import { MatchDirectory } from '../match/directory.ts';
import type { Manifest } from '../match/manifest.ts';
import type { MatchHandle } from '../match/runtime.ts';
import { isMatchId } from '../match/spec.ts';
import type { ApiContext } from './context.ts';

/** A match that has been created and not deleted, or 404. */
export async function findMatch({ runtime }: ApiContext, id: string | undefined): Promise<MatchHandle> {
  const handle = isMatchId(id) ? await runtime.find(id) : undefined;
  if (!handle) throw new Refusal(404, 'there is no such match, or it was deleted; GET /bench/matches lists them');
  return handle;
}

/** A match that has a directory, deleted or not, or 404. */
export async function findManifest({ dataDirectory }: ApiContext, id: string | undefined): Promise<Manifest> {
  const manifest = isMatchId(id) ? await MatchDirectory.of(dataDirectory, id).manifest() : undefined;
  if (!manifest) throw new Refusal(404, 'no match with this id is stored; GET / lists them');
  return manifest;
}

/** Aborts when the answer is sent or the caller hangs up. */
export function whileConnected(ctx: Context): AbortSignal {
  const controller = new AbortController();
  finished(ctx.res, () => controller.abort());
  return controller.signal;
}
