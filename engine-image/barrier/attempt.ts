import { createLogger } from '../../lib/log.ts';
import { type ActionResult, refusal } from '../../seat/move.ts';
import { EngineLost } from '../freeciv/errors.ts';
import type { Game } from './game.ts';
import { type ActionOutcome, Illegal, refuseIf } from './seat/action-context.ts';

/** Refuse an action only after it has crashed the engine twice: once may be coincidence. */
const CRASHES_BEFORE_REFUSAL = 2;

/** How often the engine died with each action in flight. It belongs to the process, since it must outlive the engine. */
const crashCounts = new Map<string, number>();

const log = createLogger('barrier');

/** Runs `apply`, unless this action keeps crashing the engine: a retry would then crash it for ever. */
export async function guardAgainstCrashes(
  { manifest, turn }: Game,
  seat: number,
  action: object,
  apply: () => Promise<ActionOutcome>,
): Promise<ActionOutcome> {
  const key = JSON.stringify([manifest.id, turn, seat, action]);
  const crashes = crashCounts.get(key) ?? 0;
  refuseIf(crashes >= CRASHES_BEFORE_REFUSAL && 'this action crashes the engine; do something else', 'engine_refused');
  try {
    return await apply();
  } catch (error) {
    if (error instanceof EngineLost) crashCounts.set(key, crashes + 1);
    throw error;
  }
}

/** The result of one action, and whether the rules refused it. Throws only if the engine is lost. */
export async function attempt(
  { manifest }: Game,
  seat: number,
  apply: () => Promise<ActionOutcome>,
): Promise<{ result: ActionResult; refused: boolean }> {
  try {
    return { result: { ok: true, ...(await apply()) }, refused: false };
  } catch (error) {
    if (error instanceof EngineLost) throw error;
    if (error instanceof Illegal) return { result: refusal(error.code, error.message), refused: true };
    // What it sent is in the journal entry, so the match stays whole; and our fault is not the seat's illegal action.
    log.error({ err: error, match: manifest.id, seat }, 'an action failed');
    return {
      result: refusal('internal_error', 'meerkat failed on this action; observe to see what came of it'),
      refused: false,
    };
  }
}
