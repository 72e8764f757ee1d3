import { MatchDirectory } from '../../match/directory.ts';
import type { Manifest } from '../../match/manifest.ts';
import { isMatchId } from '../../match/spec.ts';
import { currentScoreboard, storedScoreboard } from '../../match/stored-scoreboard.ts';
import { publicFacts, type Summary, storedSummary } from '../../pages/summary.ts';
import type { ApiContext } from '../context.ts';
import { findManifest } from '../matches.ts';

/** What anyone may know of a match, deleted or not, and apart from that its manifest. A queued match has none yet. */
export async function summarise(
  context: ApiContext,
  id: string | undefined,
): Promise<{ summary: Summary; manifest?: Manifest | undefined }> {
  const handle = isMatchId(id) ? await context.runtime.find(id) : undefined;
  if (handle) {
    const manifest = await MatchDirectory.of(context.dataDirectory, handle.id).manifest();
    const scoreboard = await currentScoreboard(context.dataDirectory, handle);
    const facts = manifest ? publicFacts(manifest) : { title: scoreboard.scenario, createdAt: handle.createdAt };
    return { manifest, summary: { ...facts, scoreboard, stopped: false } };
  }
  const manifest = await findManifest(context, id);
  const scoreboard = await storedScoreboard(MatchDirectory.of(context.dataDirectory, manifest.id), manifest);
  return { manifest, summary: storedSummary(manifest, scoreboard) };
}

/** One damaged match must not take a list down; its own page says what is wrong. */
export async function summariseAll(context: ApiContext, matches: readonly { id: string }[]): Promise<Summary[]> {
  const outcomes = await Promise.allSettled(matches.map(({ id }) => summarise(context, id)));
  return outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? [outcome.value.summary] : []));
}
