import { askBarrier } from './barrier-client.ts';
import { warnOfDamage } from './damage.ts';
import { MatchDirectory } from './directory.ts';
import type { Manifest } from './manifest.ts';
import type { MatchHandle } from './runtime.ts';
import { openingScoreboard, type Scoreboard, withoutBarrier } from './scoreboard.ts';

/** A blank one for a match that never reached its first turn. */
export async function storedScoreboard(directory: MatchDirectory, manifest: Manifest): Promise<Scoreboard> {
  return (await directory.scoreboard()) ?? openingScoreboard(manifest);
}

/** The scoreboard as of now: the barrier's if it answers, else the last one known. */
export async function currentScoreboard(dataDirectory: string, handle: MatchHandle): Promise<Scoreboard> {
  if (handle.scoreboard.done) return handle.scoreboard;
  const live = await askBarrier(handle);
  if (live) return live;
  const stored = await MatchDirectory.of(dataDirectory, handle.id)
    .scoreboard()
    .catch(({ message }) => warnOfDamage(message));
  return withoutBarrier(stored ?? handle.scoreboard);
}
