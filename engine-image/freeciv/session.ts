import { randomBytes } from 'node:crypto';
import type { Settings } from '../../match/formats/engine-settings.ts';
import type { Scenario } from '../../match/scenario.ts';
import { playerName, SEATS } from '../../seat/seats.ts';
import { Connection } from './connection.ts';
import { EngineConsole } from './console.ts';
import type { EngineLost } from './errors.ts';
import { NATIONS } from './nations.ts';
import type { EngineHost } from './process.ts';
import { Ruleset } from './ruleset.ts';
import { startScript } from './settings.ts';
import { encodeRequest } from './wire/encoder.ts';
import type { Incoming } from './wire/incoming.ts';
import { World } from './world.ts';

export interface SessionOptions {
  host: EngineHost;
  settings: Settings;
  aiLevel: Scenario['aiLevel'];
  /** The seats that the engine's AI plays from the start. */
  aiSeats: readonly number[];
  /** An uncompressed save to start from, in place of the seed. */
  save?: Buffer | undefined;
  /** Kills the engine. */
  signal: AbortSignal;
}

/** A connection, and the mirror of all that it was sent. */
export interface Client {
  connection: Connection;
  world: World;
}

const toggleAi = (seat: number): string => `aitoggle ${playerName(seat)}`;

/**
 * One running game: the engine, a client for each seat, and an omniscient observer.
 *
 * All six seats stay connected whoever plays them, and the engine hears that they are done only in
 * `endTurn`, all at once. So its own end-of-turn check, which hangs when a connected seat goes to the AI,
 * when the last pending player dies or when no human is left, never decides anything.
 */
export class Session {
  readonly observer: Client;
  /** Resolves when the engine is gone, with the reason. */
  readonly lost: Promise<EngineLost>;
  private readonly seats: Client[];
  private readonly console: EngineConsole;
  /** Clients for which packets caused by another's request may still be on the way. */
  private readonly behind = new Set<Client>();
  private saving: Promise<unknown> | undefined;

  private constructor(console: EngineConsole, port: number) {
    this.console = console;
    const lost = Promise.withResolvers<EngineLost>();
    this.lost = lost.promise;
    // The rules are public, so one connection decodes them for all.
    const rules = new Ruleset();
    const client = (seat: number | null): Client => {
      const connection = new Connection(port, { readsRules: seat === null, onLost: lost.resolve });
      const world = new World(rules, seat);
      connection.listeners.push((packet, solicited) => world.apply(packet, solicited));
      return { connection, world };
    };
    this.observer = client(null);
    this.observer.connection.listeners.push((packet) => rules.apply(packet));
    this.seats = SEATS.map(client);
  }

  /** Resolves with the first turn open. */
  static async start(options: SessionOptions): Promise<Session> {
    const { host, save, signal } = options;
    const console = new EngineConsole(await host());
    whenAborted(signal, () => console.close());
    if (save) await console.load(save);
    await console.runScript(startScript(options.settings, options.aiLevel, save !== undefined));
    const session = new Session(console, await console.port);
    whenAborted(signal, () => {
      for (const { connection } of session.clients) connection.close();
    });
    await session.takeSeats(options);
    return session;
  }

  seat(seat: number): Client {
    const client = this.seats[seat];
    if (!client) throw new RangeError(`there is no seat ${seat}`);
    return client;
  }

  /** Brings a client's mirror up to date. */
  async catchUp(client: Client): Promise<void> {
    if (this.behind.delete(client)) await client.connection.flush();
  }

  /** Sends requests for a seat, and resolves with all that they caused on its connection. */
  async send(seat: number, requests: readonly Buffer[]): Promise<Incoming[]> {
    await this.saving;
    const sender = this.seat(seat);
    const answers = await Promise.all(requests.map((request) => sender.connection.request(request)));
    for (const client of this.clients) if (client !== sender) this.behind.add(client);
    return answers.flat();
  }

  /** Gives a seat to the engine's AI, or takes it back. */
  async setAi(seat: number, ai: boolean): Promise<void> {
    await this.catchUp(this.observer);
    if (this.isAi(seat) === ai) return;
    await this.console.run(toggleAi(seat));
    for (const client of this.clients) this.behind.add(client);
  }

  /** Resolves with the next turn open on every connection, or the game over. */
  async endTurn(): Promise<void> {
    await this.saving;
    await this.catchUp(this.observer);
    const { world } = this.observer;
    const done = encodeRequest('PLAYER_PHASE_DONE', { turn: world.turn });
    await this.changeTurn(world.livingSeats().map((seat) => this.seat(seat).connection.request(done)));
  }

  /** The game as it stands. Later requests wait for it, but reading the mirrors need not. */
  save(): Promise<Buffer> {
    const saved = this.console.save();
    this.saving = saved.catch(() => {});
    return saved;
  }

  isAi(seat: number): boolean {
    return this.observer.world.isAi(seat);
  }

  private get clients(): Client[] {
    return [this.observer, ...this.seats];
  }

  private async changeTurn(causes: Promise<unknown>[]): Promise<void> {
    await Promise.all([...causes, ...this.clients.map(({ connection }) => connection.turnChange())]);
    this.behind.clear();
  }

  private async takeSeats({ aiSeats, save }: SessionOptions): Promise<void> {
    // A username alone can reclaim a seat, so nobody may guess one.
    const secret = randomBytes(8).toString('hex');
    const username = (index: number): string => `u${index}x${secret}`;
    await Promise.all(this.clients.map(({ connection }, index) => connection.join(username(index))));
    const takes = SEATS.map((seat) => `take ${username(seat + 1)} ${playerName(seat)}`);
    await this.console.run(`observe ${username(0)}`, ...takes, 'set allowtake ""');
    await this.observer.connection.flush();
    if (!save) for (const seat of SEATS) await this.pickNation(seat);
    const wronglyPlayed = SEATS.filter((seat) => this.isAi(seat) !== aiSeats.includes(seat));
    this.console.type(...wronglyPlayed.map(toggleAi), 'start');
    await this.changeTurn([]);
  }

  private async pickNation(seat: number): Promise<void> {
    const nation = this.observer.world.rules.nations.get(NATIONS[seat] ?? '') ?? -1;
    await this.send(seat, [
      encodeRequest('NATION_SELECT_REQ', { player: seat, nation, isMale: true, name: playerName(seat), style: 0 }),
    ]);
  }
}

function whenAborted(signal: AbortSignal, cleanUp: () => unknown): void {
  if (signal.aborted) cleanUp();
  else signal.addEventListener('abort', cleanUp, { once: true });
  signal.throwIfAborted();
}
