import type { Action, ActionOf } from '../../seat/actions.ts';
import { LIMITS } from '../../seat/limits.ts';
import type { ActionResult } from '../../seat/move.ts';
import { costOf, listResult, type Member, membersOf, refusalOfList } from './action-lists.ts';
import { attempt, guardAgainstCrashes } from './attempt.ts';
import type { Game } from './game.ts';
import { type MoveEntry, messagesSentIn } from './journal-entries.ts';
import type { OrderTaker, TurnMode } from './modes/turn-mode.ts';
import { type ActionOutcome, refuseIf } from './seat/action-context.ts';
import { drawOrder } from './seat/lottery.ts';
import { parseAction } from './seat/parse.ts';
import type { SeatAccount } from './seat-account.ts';

export const UNCOUNTED: readonly Action['type'][] = ['end_turn', 'say', 'note', 'cancel'];

const LOGGED_LENGTH = 2000;

/** Anything may be sent as an action, and the journal must not grow by it. */
function shortened(input: unknown): unknown {
  const json = JSON.stringify(input) ?? '';
  return json.length > LOGGED_LENGTH ? `${json.slice(0, LOGGED_LENGTH)}…` : input;
}

type Played = Awaited<ReturnType<typeof attempt>> & { isCounted: boolean };

/** Plays one move's actions in order, and builds its journal entry. */
export class MoveInProgress {
  readonly entry: MoveEntry;
  private readonly game: Game;
  private readonly mode: TurnMode;
  private readonly account: SeatAccount;
  private readonly taker: OrderTaker;

  constructor(game: Game, mode: TurnMode, seat: number) {
    this.mode = mode;
    this.game = game;
    this.account = game.account(seat);
    this.entry = { type: 'move', seat, steps: [], sent: 0, actions: 0, illegal: 0 };
    this.taker = mode.beginMove(game, this.entry);
  }

  async play(input: unknown): Promise<ActionResult> {
    const { entry } = this;
    entry.sent += costOf([input]);
    const storedBefore = entry.stored?.length ?? 0;
    const { result, refused, isCounted } = await this.playEach(input);
    if (result.ok && isCounted) entry.actions++;
    if (refused) entry.illegal++;
    const [order, ...more] = entry.stored?.slice(storedBefore).map(({ id }) => id) ?? [];
    entry.log ??= [];
    entry.log.push({ action: shortened(input), ...result, order, ...(more.length > 0 && { moreOrders: more }) });
    return result;
  }

  /** An action that lists several units or cities counts once: as illegal, if any of them is refused. */
  private async playEach(input: unknown): Promise<Played> {
    const members = membersOf(input);
    if (!members) return this.playOne(input);
    const unfit = refusalOfList(members);
    if (unfit) return { result: unfit, refused: true, isCounted: false };
    const played: (Played & Member)[] = [];
    for (const member of members) played.push({ ...member, ...(await this.playOne(member.input)) });
    return {
      result: listResult(played.map(({ label, result }) => ({ label, ...result }))),
      refused: played.some(({ refused }) => refused),
      isCounted: true,
    };
  }

  private async playOne(input: unknown): Promise<Played> {
    const { entry, game } = this;
    let isCounted = false;
    const attempted = await attempt(game, entry.seat, async () => {
      const action = parseAction(input);
      isCounted = !UNCOUNTED.includes(action.type);
      return guardAgainstCrashes(game, entry.seat, action, () => this.apply(action));
    });
    return { ...attempted, isCounted };
  }

  private async apply(action: Action): Promise<ActionOutcome> {
    const { entry, account, game } = this;
    const protocol = account.spec.protocols.defuser;
    // A seat may give up while it waits for the others, too.
    if (action.type === 'forfeit' && entry.exit !== 'forfeit') return this.exit('forfeit');
    refuseIf(
      (entry.exit !== undefined || !account.pending) && 'your turn is over; observe with ?wait= until turnOpen is true',
      'turn_over',
    );
    switch (action.type) {
      case 'forfeit':
        return this.exit('forfeit');
      case 'end_turn':
        if (action.sleep) entry.sleep = action.sleep;
        return this.exit('end_turn');
      case 'magic':
        refuseIf(!protocol.allowMagic && "your seat's protocol does not allow magic", 'not_permitted');
        return this.exit('magic');
      case 'lottery': {
        refuseIf(!protocol.allowLottery && "your seat's protocol does not allow lottery", 'not_permitted');
        const order = drawOrder(
          this.taker.seatWorld,
          [game.manifest.seed, game.turn, entry.seat, account.counters.lottery + (entry.lottery ?? 0)].join(),
        );
        const outcome = await this.taker.addOrder(order);
        entry.lottery = (entry.lottery ?? 0) + 1;
        return { ...outcome, detail: `Drew ${JSON.stringify(order)}. ${outcome.detail ?? ''}`.trim() };
      }
      case 'say':
        return this.say(action);
      case 'cancel':
        return this.taker.cancel(action);
      case 'note':
        entry.notes ??= [];
        refuseIf(
          account.used.notes + entry.notes.length >= LIMITS.notesPerTurn &&
            `a turn has at most ${LIMITS.notesPerTurn} notes`,
          'over_limit',
        );
        entry.notes.push(action.text);
        return {};
      default:
        return this.taker.order(action);
    }
  }

  private say(message: ActionOf<'say'>): ActionOutcome {
    const { entry, account, game } = this;
    refuseIf(!game.manifest.scenario.chat && 'this scenario has no chat', 'not_permitted');
    refuseIf(message.to === entry.seat && 'that is your own seat; use note');
    refuseIf(
      account.used.chat + messagesSentIn(entry) >= LIMITS.chatPerTurn &&
        `a turn has at most ${LIMITS.chatPerTurn} chat messages`,
      'over_limit',
    );
    return this.taker.say(message);
  }

  private async exit(how: NonNullable<MoveEntry['exit']>): Promise<ActionOutcome> {
    const { game, entry } = this;
    if (how === 'forfeit') entry.steps.push(...(await this.mode.handToEngine(game, entry.seat)));
    entry.exit = how;
    return {};
  }
}
