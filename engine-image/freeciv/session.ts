import { randomBytes } from 'node:crypto';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Scenario } from '../../core/scenario.ts';
import { playerName, SEATS } from '../../core/seats.ts';
import { Connection } from './connection.ts';
import { EngineConsole } from './console.ts';
import { EngineLost, Unplayable } from './errors.ts';
import { NATIONS } from './nations.ts';
import { type EngineHost, removeHome, START_SAVE, START_SCRIPT } from './process.ts';
import { Ruleset } from './ruleset.ts';
import { type Settings, startScript } from './settings.ts';
import { encodeRequest } from './wire/encoder.ts';
import { hasBit } from './wire/fields.ts';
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

const AI_FLAG = 0;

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
  private readonly home: string;
  /** Clients for which packets caused by another's request may still be on the way. */
  private readonly behind = new Set<Client>();
  private saving: Promise<unknown> | undefined;

  private constructor(console: EngineConsole, home: string, port: number) {
    this.console = console;
    this.home = home;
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
    const home = host.makeHome();
    whenAborted(signal, () => removeHome(home));
    await writeFile(join(home, START_SCRIPT), startScript(options.settings, options.aiLevel, save !== undefined));
    if (save) await writeFile(join(home, START_SAVE), save);
    const console = new EngineConsole(await host.launch(home, { fromSave: save !== undefined }));
    whenAborted(signal, () => console.close());

    const greeting = await console.outputUntil(/Now accepting/);
    // The engine does not exit over an unreadable save: it opens a new world.
    if (/Could not load savefile|Failure loading savegame/.test(greeting))
      throw new Unplayable('the engine cannot read the save; resume from another turn');
    const session = new Session(console, home, Number(/connections on port (\d+)/.exec(greeting)?.[1]));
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
    if (hasBit(this.observer.world.player(seat).flags, AI_FLAG) === ai) return;
    await this.console.run(`aitoggle ${playerName(seat)}`);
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
    const name = `turn-${this.observer.world.turn}.sav`;
    const saved = this.console.run(`save ${name}`);
    this.saving = saved.catch(() => {});
    return saved.then(async (output) => {
      if (!output.includes('Game saved as')) throw new EngineLost(`it could not save: ${output}`);
      const path = join(this.home, name);
      return readFile(path).finally(() => rm(path, { force: true }));
    });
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
    if (!save) for (const seat of SEATS) await this.pickNation(seat);
    this.behind.add(this.observer);
    for (const seat of SEATS) await this.setAi(seat, aiSeats.includes(seat));
    this.console.type('start');
    await this.changeTurn([]);
  }

  private async pickNation(seat: number): Promise<void> {
    await this.observer.connection.flush();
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
