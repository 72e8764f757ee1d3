import type { Manifest } from '../../core/match/manifest.ts';
import { rankSeats } from '../../core/match/ranking.ts';
import type { DnfCause, Row } from '../../core/match/scoreboard.ts';
import type { TurnRecord } from '../../core/match/turn-record.ts';
import type { TurnViews } from '../../core/match/views.ts';
import type { ChatMessage, Observation } from '../../core/seat/observation.ts';
import { isAnchor, playerName, SEATS } from '../../core/seats.ts';
import { Unplayable } from '../freeciv/errors.ts';
import type { EngineHost } from '../freeciv/process.ts';
import { entry as item } from '../freeciv/ruleset.ts';
import { Session } from '../freeciv/session.ts';
import { Census } from './census.ts';
import { Chronicle } from './chronicle.ts';
import type { GameEntry, TurnEntry } from './entries.ts';
import { interruptedEnvoys } from './errands.ts';
import type { Inheritance } from './origin.ts';
import { CityNames } from './seat/city-names.ts';
import { mapView } from './seat/observe/view.ts';
import { SeatBook } from './seat-book.ts';
import { SeatView } from './seat-view.ts';
import { figuresOf, startsOf, stateDigest } from './survey.ts';

/**
 * A match as its origin and its journal make it. Live play and replay differ only in where the entries
 * come from: both send an entry's steps to the engine, and then `enter` it or `closeTurn`.
 */
export class Game {
  readonly manifest: Manifest;
  readonly session: Session;
  readonly books: SeatBook[];
  readonly interruptedEnvoys: ReadonlySet<number>;
  paused = false;
  /** Said since the last record. */
  openChat: ChatMessage[] = [];
  /** The world as the current turn opened. */
  record: TurnRecord;
  /** The public scoreboard as the current turn opened. */
  standings: Observation['standings'] = [];
  private readonly views: SeatView[];
  private readonly names = new CityNames();
  private readonly chronicle: Chronicle;
  private readonly census: Census;

  private constructor(manifest: Manifest, session: Session, inherited: Inheritance | undefined) {
    this.manifest = manifest;
    this.session = session;
    this.books = manifest.seats.map((order) => new SeatBook(order));
    this.views = SEATS.map((seat) => new SeatView(this, seat, { world: session.seat(seat).world, names: this.names }));
    this.chronicle = new Chronicle(session.observer.world);
    this.interruptedEnvoys = interruptedEnvoys(session);
    this.census = new Census(session.observer.world);
    this.record = inherited
      ? this.inherit(inherited)
      : {
          ...this.takeRecord([]),
          starts: startsOf(
            session.observer.world,
            SEATS.map((seat) => session.seat(seat).world.home ?? 0),
          ),
        };
    this.standings = this.currentStandings();
  }

  static async start(
    manifest: Manifest,
    inherited: Inheritance | undefined,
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
    return this.books.filter(({ elimTurn }) => elimTurn === undefined).length;
  }

  /** Nobody is waited for once one civilization has conquered the rest. */
  get pendingSeats(): number[] {
    return this.over || this.survivors <= 1 ? [] : SEATS.filter((seat) => this.book(seat).pending);
  }

  book(seat: number): SeatBook {
    return item(this.books, seat);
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
    return { turn, year, world, seats: this.views.map(({ knowledge }) => mapView(knowledge)) };
  }

  rank(): Row[] {
    const rows = this.books.map(({ dnf, reported }, seat) => ({
      ...(dnf?.row ?? this.row(seat)),
      ...(Object.keys(reported).length > 0 && { reported: { ...reported } }),
    }));
    return rankSeats(rows);
  }

  currentStandings(): Observation['standings'] {
    return this.rank().map(({ rank, seat, score, cities, alive }) => ({ rank, seat, score, cities, alive }));
  }

  /** Takes note of an entry whose steps the engine has carried out. */
  async enter(entry: Exclude<GameEntry, TurnEntry>): Promise<void> {
    if (entry.type === 'pause') {
      this.paused = entry.paused;
      return;
    }
    const { turn } = this;
    const { seat } = entry;
    const book = this.book(seat);
    if ('steps' in entry) await this.session.catchUp(this.session.observer);
    switch (entry.type) {
      case 'move':
        book.bookMove(entry, turn);
        this.names.add(entry.cityNames ?? {});
        for (const said of entry.chat ?? []) this.say({ turn, from: seat, ...said });
        if (entry.exit) await this.view(seat).markRead();
        this.noteEliminations();
        if (entry.exit === 'forfeit') this.handOff(seat, 'forfeit');
        break;
      case 'dnf':
        book.counters.stalls++;
        this.handOff(seat, entry.cause);
        break;
      case 'message':
        book.team.add({ turn, role: entry.role, text: entry.text }, entry.key);
        book.used.clockRestarts++;
        book.outages.delete(entry.role);
        break;
      case 'report':
        book.used.reports++;
        if (entry.usage) book.reported[entry.role] = entry.usage;
        if (entry.outage !== undefined) book.outages[entry.outage ? 'add' : 'delete'](entry.role);
        break;
      case 'handover':
        book.generations[entry.role] = entry.generation;
    }
  }

  /** Has the engine run the end of this turn and the start of the next. */
  async closeTurn(): Promise<void> {
    const { session, books } = this;
    await session.catchUp(session.observer);
    const playedBy = books.map((book) => (book.playedByEngine ? null : book.order.challenger));
    for (const seat of SEATS) this.book(seat).closeTurn(this.census.of(seat));
    if (this.turn >= this.manifest.turns || this.survivors <= 1) for (const view of this.views) await view.freeze();
    await session.endTurn();
    this.noteEliminations();
    this.record = this.takeRecord(playedBy);
    this.standings = this.currentStandings();
  }

  private row(seat: number): Omit<Row, 'rank'> {
    const { order, anchor, counters, elimTurn } = this.book(seat);
    const { seat: _seat, ...figures } = figuresOf(this.session.observer.world, seat);
    const delegatedPct = anchor
      ? 100
      : Math.round((100 * counters.delegatedUnitTurns) / Math.max(1, counters.unitTurns));
    return {
      seat,
      player: playerName(seat),
      challenger: order.challenger,
      ...figures,
      elimTurn,
      ...counters,
      delegatedPct,
      dnf: false,
    };
  }

  private handOff(seat: number, cause: DnfCause): void {
    this.book(seat).dnf = { cause, row: { ...this.row(seat), dnf: true, dnfCause: cause, dnfTurn: this.turn } };
  }

  private say(message: ChatMessage): void {
    this.openChat.push(message);
    for (const view of this.views) view.hear(message);
  }

  private noteEliminations(): void {
    for (const seat of SEATS) {
      const book = this.book(seat);
      book.elimTurn ??= this.chronicle.eliminatedOn(seat);
      if (book.elimTurn !== undefined) this.view(seat).bury();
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
      })),
      events: this.chronicle.take(this.names),
      chat,
      playedBy,
      carried: this.books.map(({ order, counters, notes, elimTurn }) => ({
        challenger: order.challenger,
        counters: { ...counters },
        notes,
        elimTurn,
      })),
      cityNames: this.names.takeAdded(),
    };
  }

  private inherit({ records, views }: Inheritance): TurnRecord {
    const record = item(records, records.length - 1);
    for (const { cityNames } of records) this.names.add(cityNames);
    this.names.takeAdded();
    record.carried.forEach(({ challenger, counters, notes, elimTurn }, seat) => {
      const book = this.book(seat);
      if (challenger === book.order.challenger) Object.assign(book, { counters: { ...counters }, notes });
      book.elimTurn = elimTurn;
      // The engine remembers what a seat has explored, but not when.
      this.session.seat(seat).world.tiles.seenTurn.set(item(views.seats, seat).seenTurn);
      const heard = records.flatMap(({ chat }) => chat).filter(({ turn }) => turn <= (elimTurn ?? turn));
      for (const message of heard) this.view(seat).hear(message);
      if (elimTurn === undefined) return;
      this.view(seat).bury();
      this.session.seat(seat).world.frozen = true;
    });
    return record;
  }
}
