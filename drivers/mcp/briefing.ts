import type { RoleInfo } from '../../seat/answers.ts';
import { actionReference, gameManual, rankingManual, textManual } from '../../seat/manual/index.ts';
import { changesManual } from '../../seat/manual/plans.ts';
import { paragraphs, words } from '../../seat/text/words.ts';

const DEFUSER_LOOP =
  'Each turn, call observe, then move as often as you like, and finish with the action end_turn. While observe says that you are waiting, call it again. Keep playing until the match is over or you are eliminated: a seat that stops moving is disqualified.';
const EXPERT_LOOP =
  'You advise the defuser, who sees the game and acts. Call read_messages, with after set to the last id that you saw, and answer with send_message, until the seat is over.';
const DEFUSER_TEAM = 'An expert who cannot see the game advises you: use send_message and read_messages.';

/** Short, since clients cut a server's instructions or drop them. The manual tool gives the rest. */
export function instructions({ seat, role, team, protocol, turnMode }: RoleInfo): string {
  return words(
    `You play seat ${seat} in a match of Freeciv.`,
    role === 'defuser' ? DEFUSER_LOOP : EXPERT_LOOP,
    turnMode === 'sealed' && 'Turns are sealed: orders are stored, and take effect once every seat has ended its turn.',
    role === 'defuser' && team && DEFUSER_TEAM,
    team && protocol.communicationStyle === 'sync' && 'The two of you take turns to write.',
  );
}

export function briefing(info: RoleInfo): string {
  return paragraphs(
    instructions(info),
    rankingManual(),
    textManual(),
    changesManual(),
    actionReference(info),
    info.protocol.includeManual && gameManual(),
  );
}
