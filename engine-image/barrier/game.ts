import type { Past } from '../../match/directory.ts';
import type { Manifest } from '../../match/manifest.ts';
import { rankSeats } from '../../match/ranking.ts';
import type { DnfCause, Row } from '../../match/scoreboard.ts';
import type { TurnRecord } from '../../match/turn-record.ts';
import type { TurnViews } from '../../match/views.ts';
import type { ChatMessage } from '../../seat/observation.ts';
import { isAnchor, playerName, SEATS } from '../../seat/seats.ts';
import { hasStandingOrders } from '../../seat/standing-orders.ts';
import { Unplayable } from '../freeciv/errors.ts';
import type { EngineHost } from '../freeciv/process.ts';
import { entry as item } from '../freeciv/ruleset.ts';
import { Session } from '../freeciv/session.ts';
import { watchForUnitsThatCrashAi } from './ai-crash-workaround.ts';
import { DelegationCounter } from './delegation-counter.ts';
import { EmpireStates } from './empire-state.ts';
import { EventRecorder } from './event-recorder.ts';
import type { GameEntry, MoveEntry, Opening, OrdersEntry, TurnEntry } from './journal-entries.ts';
import { CityNames } from './seat/city-names.ts';
import { mapView } from './seat/observe/view.ts';
import { SeatAccount } from './seat-account.ts';
import { SeatView } from './seat-view.ts';
import { StyleCounter } from './style-counter.ts';
import { figuresOf, startsOf, stateDigest } from './survey.ts';

/**
 * A match as its origin and its journal make it. Live play and replay differ only in where the entries
 * come from: both send an entry's steps to the engine, and then `enter` it or `closeTurn`.
 */
export class Game {
  readonly manifest: Manifest;
  readonly session: Session;
  readonly accounts: SeatAccount[];
  readonly unitsThatCrashAi: ReadonlySet<number>;
  readonly styleCounter = new StyleCounter();
  paused = false;
  /** The chat of the open turn, which is in no turn's record yet. */
  openChat: ChatMessage[] = [];
  /** The world as the current turn opened. */
  record: TurnRecord;
  /** Each seat's row as the current turn opened. */
  private openingRows: Row[];
  private readonly views: SeatView[];
  private readonly names = new CityNames();
  private readonly eventRecorder: EventRecorder;
  private readonly empires: EmpireStates;
  private readonly delegation: DelegationCounter;

  private constructor(manifest: Manifest, session: Session, inherited: Past | undefined) {
    this.manifest = manifest;
    this.session = session;
    this.accounts = manifest.seats.map((spec) => new SeatAccount(spec));
    this.views = SEATS.map((seat) => new SeatView(this, seat, { world: session.seat(seat).world, names: this.names }));
    this.empires = new EmpireStates(session.observer.world);
    this.eventRecorder = new EventRecorder(session.observer.world);
    this.unitsThatCrashAi = watchForUnitsThatCrashAi(session);
    this.delegation = new DelegationCounter(session.observer.world);
    this.record = inherited
      ? this.inherit(inherited)
      : {
          ...this.takeRecord([]),
          starts: startsOf(
            session.observer.world,
            SEATS.map((seat) => session.seat(seat).world.home ?? 0),
          ),
        };
    this.openingRows = this.rank();
    for (const { lookout } of this.views) lookout.reset();
  }

  static async start(
    manifest: Manifest,
    inherited: Past | undefined,
    host: EngineHost,
    signal: AbortSignal,
  ): Promise<Game> {
    const { settings, scenario, seats } = manifest;
    const aiSeats = SEATS.filter((seat) => isAnchor(item(seats, seat).challenger));
    const session = await Session.start({
      host,
      settings,
      aiLevel: scenario.aiLevel,
      aiSeats,
      save: inherited?.save,
      signal,
    });
    const { turn } = session.observer.world;
    if (turn !== (manifest.resumedTurn ?? 1))
      throw new Unplayable(`the save is of turn ${turn}, not of turn ${manifest.resumedTurn}`);
    return new Game(manifest, session, inherited);
  }

  get over(): boolean {
    return this.record.final;
  }

  /** The open turn; once the game is over, the last one played. */
  get turn(): number {
    return this.record.turn - Number(this.over);
  }

  get survivors(): number {
    return this.accounts.filter(({ elimTurn }) => elimTurn === undefined).length;
  }

  /** Nobody is waited for once one civilization has conquered the rest. */
  get pendingSeats(): number[] {
    return this.over || this.survivors <= 1 ? [] : SEATS.filter((seat) => this.account(seat).pending);
  }

  account(seat: number): SeatAccount {
    return item(this.accounts, seat);
  }

  view(seat: number): SeatView {
    return item(this.views, seat);
  }

  digest(): string {
    return stateDigest(this.session.observer.world);
  }

  turnViews(): TurnViews {
    const { turn, year } = this.record;
    const world = mapView({ world: this.session.observer.world, names: this.names });
    return { turn, year, world, seats: this.views.map(({ seatWorld }) => mapView(seatWorld)) };
  }

  /** The standings at this moment, which in the middle of a turn are secret. */
  rank(): Row[] {
    const rows = this.accounts.map(({ dnf, reported }, seat) => ({
      ...(dnf?.row ?? this.row(seat)),
      ...(Object.keys(reported).length > 0 && { reported: { ...reported } }),
    }));
    return rankSeats(rows);
  }

  /**
   * The standings as the turn opened, which is all that anyone is shown: watching the scoreboard must not reveal what
   * rivals are doing. Only a hand-off to the engine shows at once, and usage while no turn is about to open.
   */
  publicRank(withLatestUsage = this.paused): Row[] {
    const rows = this.openingRows.map(({ reported: earlier, ...row }) => {
      const account = this.account(row.seat);
      const reported = withLatestUsage ? { ...account.reported } : earlier;
      return { ...(account.dnf?.row ?? row), ...(Object.keys(reported ?? {}).length > 0 && { reported }) };
    });
    return rankSeats(rows);
  }

  /** Updates the barrier's own state from a journal entry, whose requests the engine has already carried out. */
  async enter(entry: Exclude<GameEntry, TurnEntry>): Promise<void> {
    if (entry.type === 'pause') {
      this.paused = entry.paused;
      return;
    }
    const { turn } = this;
    const { seat } = entry;
    const account = this.account(seat);
    if ('steps' in entry) await this.session.catchUp(this.session.observer);
    switch (entry.type) {
      case 'move':
        account.countMove(entry, turn);
        this.styleCounter.noteMove(entry);
        if (entry.exit) await this.view(seat).markRead();
        this.noteEffects(entry);
        if (entry.exit === 'forfeit') this.handOff(seat, 'forfeit');
        break;
      case 'orders':
        account.noteCarriedOut(entry);
        this.noteEffects(entry);
        break;
      case 'dnf':
        if (entry.cause !== 'withdrawn') account.counters.stalls++;
        this.handOff(seat, entry.cause);
        break;
      case 'message':
        account.team.add({ turn, role: entry.role, text: entry.text }, entry.key);
        account.used.clockRestarts++;
        account.outages.delete(entry.role);
        break;
      case 'report':
        account.used.reports++;
        if (entry.usage) account.reported[entry.role] = entry.usage;
        if (entry.outage !== undefined) account.outages[entry.outage ? 'add' : 'delete'](entry.role);
        break;
      case 'grace':
        account.graceUsed = entry.seconds;
        break;
      case 'handover':
        account.generations[entry.role] = entry.generation;
    }
  }

  /** Has the engine run the end of this turn and the start of the next. `open` then sees to standing orders and sleep. */
  async closeTurn(open: () => Promise<Opening | undefined>): Promise<Opening | undefined> {
    const { session, accounts } = this;
    await session.catchUp(session.observer);
    const playedBy = accounts.map((account) => (account.playedByEngine ? null : account.spec.challenger));
    for (const seat of SEATS) this.account(seat).closeTurn(this.turn, this.delegation.of(seat));
    if (this.turn >= this.manifest.turns || this.survivors <= 1) for (const view of this.views) await view.freeze();
    this.empires.countIdleUnits();
    await session.endTurn();
    this.noteEliminations();
    const opening = await open();
    if (opening) await this.noteOpening(opening);
    this.record = this.takeRecord(playedBy);
    this.styleCounter.noteTurn(this.record, (seat) => this.account(seat).dnf !== undefined);
    this.openingRows = this.rank();
    for (const { lookout } of this.views) lookout.reset();
    return opening;
  }

  /** A seat that sleeps on has ended the new turn already. */
  private async noteOpening({ seats }: Opening): Promise<void> {
    await Promise.all([this.session.catchUp(this.session.observer), ...this.views.map((view) => view.catchUp())]);
    for (const seat of SEATS) this.account(seat).noteOpening(seats.find((opening) => opening.seat === seat));
  }

  private row(seat: number): Omit<Row, 'rank'> {
    const { spec, anchor, counters, elimTurn } = this.account(seat);
    const { seat: _seat, ...figures } = figuresOf(this.session.observer.world, seat);
    const delegatedPct = anchor
      ? 100
      : Math.round((100 * counters.delegatedUnitTurns) / Math.max(1, counters.unitTurns));
    return {
      seat,
      player: playerName(seat),
      challenger: spec.challenger,
      ...figures,
      elimTurn,
      ...counters,
      delegatedPct,
      dnf: false,
    };
  }

  private handOff(seat: number, cause: DnfCause): void {
    this.account(seat).dnf = { cause, row: { ...this.row(seat), dnf: true, dnfCause: cause, dnfTurn: this.turn } };
  }

  private noteEffects({ seat, cityNames = {}, chat = [] }: MoveEntry | OrdersEntry): void {
    this.names.add(cityNames);
    for (const said of chat) this.say({ turn: this.turn, from: seat, ...said });
    this.noteEliminations();
  }

  private say(message: ChatMessage): void {
    this.openChat.push(message);
    for (const view of this.views) view.hear(message);
  }

  private noteEliminations(): void {
    for (const seat of SEATS) {
      const account = this.account(seat);
      account.elimTurn ??= this.eventRecorder.eliminatedOn(seat);
      if (account.elimTurn !== undefined) this.view(seat).markEliminated();
    }
  }

  private takeRecord(playedBy: TurnRecord['playedBy']): TurnRecord {
    const { world } = this.session.observer;
    const chat = this.openChat;
    this.openChat = [];
    return {
      turn: world.turn,
      year: world.game.year,
      final: world.over,
      seats: SEATS.map((seat) => ({
        ...figuresOf(world, seat),
        known: this.session.seat(seat).world.tiles.knownCount(),
        ...this.empires.of(seat),
      })),
      events: this.eventRecorder.take(this.names),
      chat,
      playedBy,
      carried: this.accounts.map(({ spec, counters, notes, elimTurn, standingOrders }) => ({
        challenger: spec.challenger,
        counters: { ...counters },
        notes,
        elimTurn,
        standingOrders: hasStandingOrders(standingOrders) ? standingOrders : undefined,
      })),
      cityNames: this.names.takeAdded(),
    };
  }

  private inherit({ records, views }: Past): TurnRecord {
    const record = item(records, records.length - 1);
    for (const { cityNames } of records) this.names.add(cityNames);
    this.names.takeAdded();
    record.carried.forEach(({ challenger, counters, notes, elimTurn, standingOrders }, seat) => {
      const account = this.account(seat);
      if (challenger === account.spec.challenger) Object.assign(account, { counters: { ...counters }, notes });
      if (challenger === account.spec.challenger && standingOrders) account.standingOrders = standingOrders;
      account.elimTurn = elimTurn;
      // The engine remembers what a seat has explored, but not when.
      this.session.seat(seat).world.tiles.seenTurn.set(item(views.seats, seat).seenTurn);
      const heard = records.flatMap(({ chat }) => chat).filter(({ turn }) => turn <= (elimTurn ?? turn));
      for (const message of heard) this.view(seat).hear(message);
      if (elimTurn === undefined) return;
      this.view(seat).markEliminated();
      this.session.seat(seat).world.frozen = true;
    });
    return record;
  }
}
