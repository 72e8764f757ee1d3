import { actionReference } from './actions.ts';
import { gameManual } from './game.ts';
import { httpManual } from './http.ts';
import { rankingManual } from './ranking.ts';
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
    actionReference({ allowMagic: true, allowLottery: true }),
    '`magic` and `lottery` are refused unless your protocol (`GET /role`) allows them.',
    gameManual(),
  ];
  return `${parts.join('\n\n')}\n`;
}
