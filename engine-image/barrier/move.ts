import type { Logger } from '../../lib/log.ts';
import type { Action, ActionOf } from '../../seat/actions.ts';
import { LIMITS } from '../../seat/limits.ts';
import type { ActionResult } from '../../seat/move.ts';
import { EngineLost } from '../freeciv/errors.ts';
import type { Game } from './game.ts';
import type { MoveEntry } from './journal-entries.ts';
import { type ActionContext, type ActionOutcome, Illegal, refuseIf } from './seat/action-context.ts';
import { drawOrder } from './seat/lottery.ts';
import { carryOut } from './seat/orders/index.ts';
import { parseAction } from './seat/parse.ts';
import type { SeatAccount } from './seat-account.ts';
import { StepRecorder } from './steps.ts';

/** Actions in flight when an engine died, and how often. The count outlives the engine. */
export type CrashCounts = Map<string, number>;

/** One death may be chance. */
const CRASHES_BEFORE_REFUSAL = 2;
const UNCOUNTED: readonly Action['type'][] = ['end_turn', 'say', 'note'];

/** Plays one move's actions in order, and builds its journal entry. */
export class MoveInProgress {
  readonly entry: MoveEntry;
  private readonly game: Game;
  private readonly account: SeatAccount;
  private readonly recorder: StepRecorder;
  private readonly context: ActionContext;

  constructor(game: Game, seat: number) {
    this.game = game;
    this.account = game.account(seat);
    this.recorder = new StepRecorder(game.session);
    this.entry = { type: 'move', seat, steps: this.recorder.steps, sent: 0, actions: 0, illegal: 0 };
    const { seatWorld } = game.view(seat);
    this.context = {
      ...seatWorld,
      send: (name, body) => this.recorder.send(seat, name, body),
      nameCity: (placeholder, name) => {
        this.entry.cityNames = { ...this.entry.cityNames, [placeholder]: name };
        seatWorld.names.add({ [placeholder]: name });
      },
    };
  }

  async play(input: unknown, crashCounts: CrashCounts, log: Logger): Promise<ActionResult> {
    const { entry, game } = this;
    entry.sent++;
    let action: Action | undefined;
    const identity = (): string => JSON.stringify([game.turn, entry.seat, action]);
    try {
      action = parseAction(input);
      refuseIf(
        crashCounts.size > 0 &&
          (crashCounts.get(identity()) ?? 0) >= CRASHES_BEFORE_REFUSAL &&
          'this action crashes the engine; do something else',
      );
      const outcome = await this.apply(action);
      if (!UNCOUNTED.includes(action.type)) entry.actions++;
      return { ok: true, ...outcome };
    } catch (error) {
      if (error instanceof EngineLost) {
        crashCounts.set(identity(), (crashCounts.get(identity()) ?? 0) + 1);
        throw error;
      }
      if (error instanceof Illegal) {
        entry.illegal++;
        return { ok: false, error: error.message };
      }
      // What it sent is in the entry, so the match stays whole; and our fault is not the seat's illegal action.
      log.error({ err: error, seat: entry.seat, action: action?.type }, 'an action failed');
      return { ok: false, error: 'meerkat failed on this action; observe to see what came of it' };
    }
  }

  private async apply(action: Action): Promise<ActionOutcome> {
    const { entry, account, game } = this;
    const protocol = account.order.protocols.defuser;
    // A seat may give up while it waits for the others, too.
    if (action.type === 'forfeit' && entry.exit !== 'forfeit') return this.exit('forfeit');
    refuseIf(
      (entry.exit !== undefined || !account.pending) && 'your turn is over; observe with ?wait= until turnOpen is true',
    );
    switch (action.type) {
      case 'forfeit':
      case 'end_turn':
        return this.exit(action.type);
      case 'magic':
        refuseIf(!protocol.allowMagic && "your seat's protocol does not allow magic");
        return this.exit('magic');
      case 'lottery': {
        refuseIf(!protocol.allowLottery && "your seat's protocol does not allow lottery");
        const order = drawOrder(
          this.context,
          [game.manifest.seed, game.turn, entry.seat, account.counters.lottery + (entry.lottery ?? 0)].join(),
        );
        const outcome = await carryOut(this.context, order);
        entry.lottery = (entry.lottery ?? 0) + 1;
        return { ...outcome, detail: `Drew ${JSON.stringify(order)}. ${outcome.detail ?? ''}`.trim() };
      }
      case 'say':
        return this.say(action);
      case 'note':
        entry.notes ??= [];
        refuseIf(
          account.used.notes + entry.notes.length >= LIMITS.notesPerTurn &&
            `a turn has at most ${LIMITS.notesPerTurn} notes`,
        );
        entry.notes.push(action.text);
        return {};
      default:
        return carryOut(this.context, action);
    }
  }

  private say({ text, to }: ActionOf<'say'>): ActionOutcome {
    const { entry, account, game } = this;
    entry.chat ??= [];
    refuseIf(!game.manifest.scenario.chat && 'this scenario has no chat');
    refuseIf(to === entry.seat && 'that is your own seat; use note');
    refuseIf(
      account.used.chat + entry.chat.length >= LIMITS.chatPerTurn &&
        `a turn has at most ${LIMITS.chatPerTurn} chat messages`,
    );
    entry.chat.push({ to: to ?? null, text });
    return {};
  }

  private async exit(how: NonNullable<MoveEntry['exit']>): Promise<ActionOutcome> {
    if (how === 'forfeit') await this.recorder.setAi(this.entry.seat, true);
    this.entry.exit = how;
    return {};
  }
}
