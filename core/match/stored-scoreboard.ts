import type { MatchDirectory } from './directory.ts';
import type { Manifest } from './manifest.ts';
import { blankScoreboard, type Scoreboard } from './scoreboard.ts';

export function openingScoreboard({ id, scenario, turns, seats, resumedFrom, resumedTurn }: Manifest): Scoreboard {
  const challengers = seats.map(({ challenger }) => challenger);
  return { ...blankScoreboard({ id, scenario: scenario.id, turns, challengers }), resumedFrom, resumedTurn };
}

/** A blank one for a match that never reached its first turn. */
export async function storedScoreboard(directory: MatchDirectory, manifest: Manifest): Promise<Scoreboard> {
  return (await directory.scoreboard()) ?? openingScoreboard(manifest);
}
