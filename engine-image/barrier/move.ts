import { LIMITS } from '../../core/limits.ts';
import type { Logger } from '../../core/log.ts';
import type { Action, ActionOf } from '../../core/seat/actions.ts';
import type { ActionResult } from '../../core/seat/move.ts';
import { EngineLost } from '../freeciv/errors.ts';
import type { MoveEntry } from './entries.ts';
import type { Game } from './game.ts';
import { type Desk, Illegal, type Outcome, refuseIf } from './seat/desk.ts';
import { drawOrder } from './seat/lottery.ts';
import { carryOut } from './seat/orders/index.ts';
import { parseAction } from './seat/parse.ts';
import type { SeatBook } from './seat-book.ts';
import { StepRecorder } from './steps.ts';

/** Actions in flight when an engine died, and how often. The count outlives the engine. */
export type Suspects = Map<string, number>;

/** One death may be chance. */
const DEATHS_TO_CONVICT = 2;
const UNCOUNTED: readonly Action['type'][] = ['end_turn', 'say', 'note'];

/** Plays one move's actions in order, and builds its journal entry. */
export class MoveInProgress {
  readonly entry: MoveEntry;
  private readonly game: Game;
  private readonly book: SeatBook;
  private readonly recorder: StepRecorder;
  private readonly desk: Desk;

  constructor(game: Game, seat: number) {
    this.game = game;
    this.book = game.book(seat);
    this.recorder = new StepRecorder(game.session);
    this.entry = { type: 'move', seat, steps: this.recorder.steps, sent: 0, actions: 0, illegal: 0 };
    const { knowledge } = game.view(seat);
    this.desk = {
      ...knowledge,
      send: (name, body) => this.recorder.send(seat, name, body),
      nameCity: (placeholder, name) => {
        this.entry.cityNames = { ...this.entry.cityNames, [placeholder]: name };
        knowledge.names.add({ [placeholder]: name });
      },
    };
  }

  async play(input: unknown, suspects: Suspects, log: Logger): Promise<ActionResult> {
    const { entry, game } = this;
    entry.sent++;
    let action: Action | undefined;
    const identity = (): string => JSON.stringify([game.turn, entry.seat, action]);
    try {
      action = parseAction(input);
      refuseIf(
        suspects.size > 0 &&
          (suspects.get(identity()) ?? 0) >= DEATHS_TO_CONVICT &&
          'this action crashes the engine; do something else',
      );
      const outcome = await this.apply(action);
      if (!UNCOUNTED.includes(action.type)) entry.actions++;
      return { ok: true, ...outcome };
    } catch (error) {
      if (error instanceof EngineLost) {
        suspects.set(identity(), (suspects.get(identity()) ?? 0) + 1);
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

  private async apply(action: Action): Promise<Outcome> {
    const { entry, book, game } = this;
    const protocol = book.order.protocols.defuser;
    // A seat may give up while it waits for the others, too.
    if (action.type === 'forfeit' && entry.exit !== 'forfeit') return this.exit('forfeit');
    refuseIf(
      (entry.exit !== undefined || !book.pending) && 'your turn is over; observe with ?wait= until turnOpen is true',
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
          this.desk,
          [game.manifest.seed, game.turn, entry.seat, book.counters.lottery + (entry.lottery ?? 0)].join(),
        );
        const outcome = await carryOut(this.desk, order);
        entry.lottery = (entry.lottery ?? 0) + 1;
        return { ...outcome, detail: `Drew ${JSON.stringify(order)}. ${outcome.detail ?? ''}`.trim() };
      }
      case 'say':
        return this.say(action);
      case 'note':
        entry.notes ??= [];
        refuseIf(
          book.used.notes + entry.notes.length >= LIMITS.notesPerTurn &&
            `a turn has at most ${LIMITS.notesPerTurn} notes`,
        );
        entry.notes.push(action.text);
        return {};
      default:
        return carryOut(this.desk, action);
    }
  }

  private say({ text, to }: ActionOf<'say'>): Outcome {
    const { entry, book, game } = this;
    entry.chat ??= [];
    refuseIf(!game.manifest.scenario.chat && 'this scenario has no chat');
    refuseIf(to === entry.seat && 'that is your own seat; use note');
    refuseIf(
      book.used.chat + entry.chat.length >= LIMITS.chatPerTurn &&
        `a turn has at most ${LIMITS.chatPerTurn} chat messages`,
    );
    entry.chat.push({ to: to ?? null, text });
    return {};
  }

  private async exit(how: NonNullable<MoveEntry['exit']>): Promise<Outcome> {
    if (how === 'forfeit') await this.recorder.setAi(this.entry.seat, true);
    this.entry.exit = how;
    return {};
  }
}
