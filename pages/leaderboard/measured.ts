import type { Conditions } from '../../experiments/conditions.ts';
import { counted } from '../../lib/counted.ts';
import { listed } from '../../match/recap/wording.ts';
import type { RoleProtocol } from '../../seat/protocol.ts';
import { duration } from '../parts.tsx';

function roleText({ includeManual, feedbackAfterAction, allowMagic, allowLottery }: RoleProtocol): string {
  const terms = [
    includeManual ? 'has the manual' : 'has no manual',
    !feedbackAfterAction && 'is not told whether its actions worked',
    allowMagic && "may hand a turn to the engine's AI",
    allowLottery && 'may draw a random action',
  ];
  return listed(terms.filter((term) => term !== false));
}

/** What a leaderboard's matches had in common, for a reader who has not seen the suite. */
export function measuredText({ scenario, turnMode, turnDeadlineSeconds, protocols, modalities }: Conditions): string {
  const { defuser, expert } = protocols;
  return [
    `Six seats play ${counted(scenario.turns, 'turn')} of Freeciv (${scenario.name}), and the engine's ${scenario.aiLevel} AI fills those left over.`,
    expert
      ? `Each seat is a team: one player sees the game, acts and ${roleText(defuser)}; its expert only advises, and ${roleText(expert)}.`
      : `Each player plays alone, and ${roleText(defuser)}.`,
    turnMode === 'sealed'
      ? 'All moves take effect when the turn closes, so speed does not matter.'
      : 'Moves take effect as they arrive, which favours the faster player.',
    `Players get ${listed(modalities.map((modality) => (modality === 'image' ? 'pictures' : modality)))}, and lose their seat after ${duration(turnDeadlineSeconds).replace(/ 0 \w+$/, '')} of silence.`,
  ].join(' ');
}
