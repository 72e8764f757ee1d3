import { LIMITS } from '../../seat/limits.ts';
import type { RoleProtocol } from '../../seat/protocol.ts';
import type { Role } from '../../seat/seats.ts';
import type { TeamMessage } from '../../seat/team.ts';

const KEPT = 2 * LIMITS.teamMessagesPerTurn;

/** The messages between one seat's two roles, and whose turn it is to write. */
export class Team {
  readonly messages: TeamMessage[] = [];
  private readonly keys: (string | undefined)[] = [];
  private readonly style: RoleProtocol['communicationStyle'];

  constructor(style: RoleProtocol['communicationStyle']) {
    this.style = style;
  }

  add(message: Omit<TeamMessage, 'id'>, key: string | undefined): void {
    this.messages.push({ id: (this.messages.at(-1)?.id ?? 0) + 1, ...message });
    this.keys.push(key && `${message.role} ${key}`);
    for (const kept of [this.messages, this.keys]) if (kept.length > KEPT) kept.shift();
  }

  hasKey(role: Role, key: string): boolean {
    return this.keys.includes(`${role} ${key}`);
  }

  /** Undefined when the role may write now. A defuser may always act, so a silent expert holds nothing up. */
  whyNotWrite(role: Role, turn: number, turnOpen: boolean): string | undefined {
    const thisTurn = this.messages.filter((message) => message.turn === turn);
    const written = thisTurn.filter((message) => message.role === role).length;
    if (this.style === 'async') {
      return written < LIMITS.teamMessagesPerTurn
        ? undefined
        : `a role sends at most ${LIMITS.teamMessagesPerTurn} messages a turn; wait for the next`;
    }
    const asked = thisTurn.at(-1)?.role === 'defuser';
    if (role === 'expert')
      return asked ? undefined : "in a sync team the expert only replies; wait for the defuser's message";
    if (asked) return "in a sync team the roles alternate; wait for the expert's reply, or play on without it";
    if (!turnOpen) return 'you have ended this turn; write on the next';
    return written < LIMITS.syncExchangesPerTurn
      ? undefined
      : `a turn has at most ${LIMITS.syncExchangesPerTurn} exchanges; play, and end the turn`;
  }
}
