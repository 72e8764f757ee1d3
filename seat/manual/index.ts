import { actionList, actionReference } from './actions.ts';
import { gameManual } from './game.ts';
import { httpManual } from './http.ts';
import { changesManual } from './plans.ts';
import { rankingManual } from './ranking.ts';
import { sealedManual } from './sealed.ts';
import { textManual } from './text.ts';

export { type Allowances, allowedActions } from './actions.ts';
export { INTERFACE_VERSION } from './version.ts';
export { actionReference, gameManual, rankingManual, textManual };

/** The page at /bench/help/agent. */
export function agentManual(): string {
  const parts = [
    "# meerkat: the player's manual",
    rankingManual(),
    httpManual(),
    textManual(),
    `Add \`since=TURN\` to get less. ${changesManual()}`,
    actionList(
      { protocol: { allowMagic: true, allowLottery: true }, turnMode: 'sealed' },
      'Actions apply in order: at once if your `turnMode` is `live`, and as told under Sealed turns if it is `sealed`.',
    ),
    '`magic` and `lottery` are refused unless your protocol (`GET /role`) allows them.',
    sealedManual(),
    gameManual(),
  ];
  return `${parts.join('\n\n')}\n`;
}
