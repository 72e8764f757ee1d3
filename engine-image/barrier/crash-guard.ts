import type { Action } from '../../seat/actions.ts';
import { EngineLost } from '../freeciv/errors.ts';
import type { Game } from './game.ts';
import { refuseIf } from './seat/action-context.ts';

/** Refuse an action only after it has crashed the engine twice: once may be coincidence. */
const CRASHES_BEFORE_REFUSAL = 2;

/** How often the engine died with each action in flight. It belongs to the process, since it must outlive the engine. */
const crashCounts = new Map<string, number>();

/** Runs `apply`, unless this action keeps crashing the engine: a retry would then crash it for ever. */
export async function guardAgainstCrashes<Result>(
  game: Game,
  seat: number,
  action: Action,
  apply: () => Promise<Result>,
): Promise<Result> {
  const key = JSON.stringify([game.manifest.id, game.turn, seat, action]);
  const crashes = crashCounts.get(key) ?? 0;
  refuseIf(crashes >= CRASHES_BEFORE_REFUSAL && 'this action crashes the engine; do something else');
  try {
    return await apply();
  } catch (error) {
    if (error instanceof EngineLost) crashCounts.set(key, crashes + 1);
    throw error;
  }
}
