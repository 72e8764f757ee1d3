import type { Manifest } from '../../match/manifest.ts';
import type { Row } from '../../match/scoreboard.ts';
import { TextsServed } from '../../match/serve-observation.ts';
import type { ChatMessage, Observation } from '../../seat/observation.ts';
import { playerName } from '../../seat/seats.ts';
import { hasStandingOrders } from '../../seat/standing-orders.ts';
import type { Session } from '../freeciv/session.ts';
import { withStoredOrders } from './modes/sealed/observation.ts';
import type { SeatWorld } from './seat/action-context.ts';
import { Inbox } from './seat/inbox.ts';
import { observeWorld, type WorldObservation } from './seat/observe/index.ts';
import type { SeatAccount } from './seat-account.ts';
import { Lookout } from './standing/lookout.ts';

/** Kept for each sender, so that no rival can push another's words out by talking. */
const CHAT_KEPT_PER_SENDER = 40;

/** The part of a game that a seat's view may draw on. */
interface PublicGame {
  manifest: Manifest;
  session: Session;
  turn: number;
  over: boolean;
  pendingSeats: number[];
  rank(): Row[];
  publicRank(): Row[];
  account(seat: number): SeatAccount;
}

/** What one seat is shown: its own mirror (see World), what was said to it, and the public standings. */
export class SeatView {
  readonly seatWorld: SeatWorld;
  readonly lookout: Lookout;
  readonly texts = new TextsServed();
  private readonly game: PublicGame;
  private readonly seat: number;
  private readonly inbox: Inbox;
  private chat: ChatMessage[] = [];
  /** Set at the seat's death, after which it learns nothing. */
  private lastStandings: Row[] | undefined;
  private cached: { version: number; seen: WorldObservation } | undefined;

  constructor(game: PublicGame, seat: number, seatWorld: SeatWorld) {
    this.game = game;
    this.seat = seat;
    this.seatWorld = seatWorld;
    this.lookout = new Lookout(seatWorld.world);
    this.inbox = new Inbox(seatWorld);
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

  /** The seat has ended its turn, so its next observation leaves out the events that this one began with. */
  async markRead(): Promise<void> {
    await this.catchUp();
    this.inbox.clear();
  }

  /** Stops updating the mirror, since the engine reveals the whole map when the game ends. */
  async freeze(): Promise<void> {
    await this.catchUp();
    this.seatWorld.world.frozen = true;
  }

  markEliminated(): void {
    this.lastStandings ??= this.game.rank();
  }

  /** Call `catchUp` first. */
  observation(deadlineSeconds: number): Observation {
    const { game, seat } = this;
    const account = game.account(seat);
    const { version } = this.seatWorld.world;
    if (this.cached?.version !== version) this.cached = { version, seen: observeWorld(this.seatWorld) };
    const { year, you, attention, ...seen } = this.cached.seen;
    const standings = (this.lastStandings ?? game.publicRank()).map(({ reported: _usage, ...row }) => row);
    const turnOpen = game.pendingSeats.includes(seat);
    // A default queue that repeats a city's item changes nothing in the engine, so the mirror cannot tell that it was chosen.
    const followsDefault = ({ kind, city }: (typeof attention)[number]): boolean =>
      kind === 'finished' &&
      seen.cities.some(({ id, producing }) => id === city && account.standingOrders.defaultQueue.includes(producing));
    const observation: Observation = {
      match: game.manifest.id,
      seat,
      player: playerName(seat),
      turn: game.turn,
      turns: game.manifest.turns,
      turnMode: game.manifest.turnMode,
      year,
      turnOpen,
      done: game.over,
      alive: account.elimTurn === undefined,
      deadlineSeconds,
      // The mirror froze before the engine's last scoring.
      you: game.over ? { ...you, score: standings.find((row) => row.seat === seat)?.score ?? you.score } : you,
      ...seen,
      standings,
      events: [
        ...this.inbox.events(),
        ...(account.spec.protocols.defuser.feedbackAfterAction ? account.planReports : []),
      ],
      chat: this.chat,
      notes: account.notes,
      attention: turnOpen ? attention.filter((warning) => !followsDefault(warning)) : [],
      standingOrders: hasStandingOrders(account.standingOrders) ? account.standingOrders : undefined,
      asleepUntil: game.over ? undefined : account.sleep?.until,
      woke: account.woke,
    };
    return observation.turnMode === 'sealed' ? withStoredOrders(observation, account) : observation;
  }
}
