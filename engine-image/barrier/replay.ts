import { Unplayable } from '../freeciv/errors.ts';
import type { Game } from './game.ts';
import type { GameEntry, JournalEntry } from './journal-entries.ts';
import { replaySteps } from './steps.ts';

/** Plays a journal into a fresh game, calling `onTurn` as each turn opens. Recovery and verification are both this. */
export async function replay(
  game: Game,
  entries: readonly JournalEntry[],
  onTurn: () => Promise<void>,
  faultOf?: (game: Game, entry: GameEntry) => string | false,
): Promise<void> {
  let opened = false;
  for (const entry of entries) {
    if ('at' in entry) continue;
    if (game.over) throw new Unplayable(`turn ${entry.turn}: the journal goes on after the end of the game`);
    const fault = opened && faultOf?.(game, entry);
    if (fault) throw new Unplayable(`turn ${game.turn}: in the journal, ${fault}`);
    if ('steps' in entry) await replaySteps(game.session, entry.steps);
    if (entry.type !== 'turn') {
      await game.enter(entry);
      continue;
    }
    const { opening } = entry;
    if (opened) await game.closeTurn(() => replaySteps(game.session, opening?.steps ?? []).then(() => opening));
    opened = true;
    if (game.digest() !== entry.state) throw new Unplayable(`turn ${entry.turn}: the replay diverged from the journal`);
    await onTurn();
  }
}
