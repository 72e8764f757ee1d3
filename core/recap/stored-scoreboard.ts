import type { MatchDirectory } from '../match/directory.ts';
import type { Manifest } from '../match/manifest.ts';
import { blankScoreboard, type Scoreboard } from '../match/scoreboard.ts';

/** A blank one for a match that never reached its first turn. */
export async function storedScoreboard(directory: MatchDirectory, manifest: Manifest): Promise<Scoreboard> {
  const { id, scenario, turns, seats } = manifest;
  const challengers = seats.map(({ challenger }) => challenger);
  return (await directory.scoreboard()) ?? blankScoreboard({ id, scenario: scenario.id, turns, challengers });
}
