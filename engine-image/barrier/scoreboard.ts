import { openingScoreboard, type Scoreboard } from '../../match/scoreboard.ts';
import { playerName } from '../../seat/seats.ts';
import type { Game } from './game.ts';

/** All that follows from the journal; the clocks and the count of recoveries do not. */
export function scoreboardOf(game: Game): Scoreboard {
  const { over, turn, paused } = game;
  const ending = game.survivors <= 1 ? 'conquest' : 'turn_limit';
  return {
    ...openingScoreboard(game.manifest),
    phase: over ? 'Finished' : 'Running',
    turn,
    done: over,
    ending: over ? ending : undefined,
    paused: paused && !over,
    seatsPending: game.pendingSeats.map(playerName),
    rank: game.publicRank(),
    styles: over ? game.styleCounter.styles : undefined,
  };
}
