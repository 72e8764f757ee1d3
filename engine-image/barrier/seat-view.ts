import type { ChatMessage, Observation } from '../../core/seat/observation.ts';
import { playerName } from '../../core/seats.ts';
import type { Game } from './game.ts';
import type { Knowledge } from './seat/desk.ts';
import { Inbox } from './seat/messages.ts';
import { observeWorld, type WorldObservation } from './seat/observe/index.ts';

/** Kept for each sender, so that no rival can push another's words out by talking. */
const CHAT_KEPT_PER_SENDER = 40;

/** What one seat is shown: its own mirror, what was said to it, and the public standings. */
export class SeatView {
  readonly knowledge: Knowledge;
  private readonly game: Game;
  private readonly seat: number;
  private readonly inbox: Inbox;
  private chat: ChatMessage[] = [];
  /** Set at the seat's death, after which it learns nothing. */
  private lastStandings: Observation['standings'] | undefined;
  private cached: { version: number; seen: WorldObservation } | undefined;

  constructor(game: Game, seat: number, knowledge: Knowledge) {
    this.game = game;
    this.seat = seat;
    this.knowledge = knowledge;
    this.inbox = new Inbox(knowledge);
  }

  /** Brings the mirror up to date with what rivals have done. */
  catchUp(): Promise<void> {
    return this.game.session.catchUp(this.game.session.seat(this.seat));
  }

  hear(message: ChatMessage): void {
    if (this.lastStandings || (message.to !== null && message.to !== this.seat && message.from !== this.seat)) return;
    const fromSender = this.chat.filter(({ from }) => from === message.from);
    const dropped = fromSender.length < CHAT_KEPT_PER_SENDER ? undefined : fromSender[0];
    this.chat = [...this.chat.filter((kept) => kept !== dropped), message];
  }

  /** The seat has ended its turn, so the events so far are old. */
  async markRead(): Promise<void> {
    await this.catchUp();
    this.inbox.clear();
  }

  /** After the last turn a seat sees nothing new. */
  async freeze(): Promise<void> {
    await this.catchUp();
    this.knowledge.world.frozen = true;
  }

  bury(): void {
    this.lastStandings ??= this.game.currentStandings();
  }

  /** Call `catchUp` first. */
  observation(deadlineSeconds: number): Observation {
    const { game, seat } = this;
    const book = game.book(seat);
    const { version } = this.knowledge.world;
    if (this.cached?.version !== version) this.cached = { version, seen: observeWorld(this.knowledge) };
    const { year, you, attention, ...seen } = this.cached.seen;
    const standings = this.lastStandings ?? game.standings;
    const turnOpen = game.pendingSeats.includes(seat);
    return {
      match: game.manifest.id,
      seat,
      player: playerName(seat),
      turn: game.turn,
      turns: game.manifest.turns,
      year,
      turnOpen,
      done: game.over,
      alive: book.elimTurn === undefined,
      deadlineSeconds,
      // The mirror froze before the engine's last scoring.
      you: game.over ? { ...you, score: standings.find((row) => row.seat === seat)?.score ?? you.score } : you,
      ...seen,
      standings,
      events: this.inbox.events(),
      chat: this.chat,
      notes: book.notes,
      attention: turnOpen ? attention : [],
    };
  }
}
