import { isIllegal } from '../../match/seat-log.ts';
import type { Game } from './game.ts';
import type { GameEntry, MoveEntry } from './journal-entries.ts';

function faultOfTurn(game: Game, { steps, opening }: Extract<GameEntry, { type: 'turn' }>): string | false {
  if (game.pendingSeats.length > 0) return `the turn closes before seat ${game.pendingSeats[0]} has ended it`;
  const foreign = opening?.steps.find((step) => 'ai' in step || !game.account(step.seat).hasPlans);
  if (foreign) return `seat ${foreign.seat} acts on standing orders that it never gave`;
  const unasked = steps.find((step) => 'ai' in step && step.ai && game.account(step.seat).lent !== 'next turn');
  return !!unasked && `seat ${unasked.seat} goes to the engine's AI with no DNF and no magic`;
}

function isMiscounted({ actions, illegal, log, repeat }: MoveEntry): boolean {
  const results = log ?? repeat?.answer.results;
  if (!results) return false;
  const accepted = results.filter(({ ok }) => ok).length;
  return actions > accepted || illegal > results.length - accepted || illegal < (log?.filter(isIllegal).length ?? 0);
}

/**
 * Why no barrier could have written this entry next. A journal's links can be made again after an edit, and the
 * engine would replay such an entry all the same.
 */
export function faultOf(game: Game, entry: GameEntry): string | false {
  if (entry.type === 'turn') return faultOfTurn(game, entry);
  if (!('steps' in entry)) return false;
  const { seat, steps } = entry;
  const { anchor, dnf, spec } = game.account(seat);
  const { allowMagic, allowLottery } = spec.protocols.defuser;
  const move = entry.type === 'move' ? entry : undefined;
  const isLeaving = entry.type === 'dnf' || move?.exit === 'forfeit' || (entry.type === 'orders' && !!dnf);
  if (anchor) return `seat ${seat} is an anchor, and a driver plays it`;
  if (steps.some((step) => step.seat !== seat)) return `seat ${seat} gives orders for another seat`;
  if (!isLeaving && steps.some((step) => 'ai' in step)) return `seat ${seat} goes to the engine's AI with no DNF`;
  if (move?.exit === 'magic' && !allowMagic) return `seat ${seat} uses magic, which its protocol does not allow`;
  if (move?.lottery && !allowLottery) return `seat ${seat} uses the lottery, which its protocol does not allow`;
  return !!move && isMiscounted(move) && `seat ${seat}'s counts of actions are not those of its move's results`;
}
