import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { finished } from 'node:stream';
import { EngineLost, Unplayable } from './errors.ts';
import type { Terminal } from './process.ts';

/** The engine's admin console. Commands run one after another. */
export class EngineConsole {
  /** Resolves once the engine listens. */
  readonly port: Promise<number>;
  /** The folder in which the engine reads and writes files. */
  readonly home: Promise<string>;
  private saves = 0;
  private readonly terminal: Terminal;
  private lines: string[] = [];
  private readonly awaited: { marker: RegExp; output: PromiseWithResolvers<string> }[] = [];
  private lost: EngineLost | undefined;

  constructor(terminal: Terminal) {
    this.terminal = terminal;
    createInterface({ input: terminal })
      .on('line', (line) => this.receive(line))
      .on('error', () => terminal.destroy());
    finished(terminal, { writable: false }, () => {
      terminal.destroy();
      this.lost = new EngineLost(`it exited, saying: ${this.lines.slice(-3).join(' ')}`);
      for (const { output } of this.awaited.splice(0)) output.reject(this.lost);
    });
    this.home = this.outputUntil(/^/);
    this.port = this.outputUntil(/Now accepting/).then((greeting) => Number(/on port (\d+)/.exec(greeting)?.[1]));
    for (const opening of [this.home, this.port]) opening.catch(() => {});
  }

  /** Runs commands from a file, which is quicker than typing them. */
  async runScript(commands: readonly string[]): Promise<string> {
    await this.port;
    await writeFile(join(await this.home, 'script.serv'), `${commands.join('\n')}\n`);
    return this.run('read script.serv');
  }

  /** Replaces the world with an uncompressed save's. */
  async load(save: Buffer): Promise<void> {
    await this.port;
    await writeFile(join(await this.home, 'origin.sav'), save);
    // The engine does not exit over an unreadable save: it offers a new world.
    if (/Could not load savefile|Failure loading savegame/.test(await this.run('load origin.sav'))) {
      throw new Unplayable('the engine cannot read the save; resume from another turn');
    }
  }

  /** The game as it stands, uncompressed. */
  async save(): Promise<Buffer> {
    const name = `save-${this.saves++}.sav`;
    const output = await this.run(`save ${name}`);
    if (!output.includes('Game saved as')) throw new EngineLost(`it could not save: ${output}`);
    const path = join(await this.home, name);
    return readFile(path).finally(() => rm(path, { force: true }));
  }

  /** All that the engine prints up to a line that matches. */
  private outputUntil(marker: RegExp): Promise<string> {
    if (this.lost) return Promise.reject(this.lost);
    const output = Promise.withResolvers<string>();
    this.awaited.push({ marker, output });
    return output.promise;
  }

  /** Resolves with their output, once the engine has carried all of them out. */
  run(...commands: string[]): Promise<string> {
    // No command says that it is done, so a harmless one with a known answer follows.
    const output = this.outputUntil(/Server id:/);
    this.type(...commands, 'serverid');
    return output;
  }

  type(...commands: string[]): void {
    if (!this.lost) this.terminal.write(`${commands.join('\n')}\n`);
  }

  close(): void {
    this.terminal.destroy();
  }

  private receive(line: string): void {
    if (this.lines.push(line) > 400) this.lines.splice(0, 200);
    if (!this.awaited[0]?.marker.test(line)) return;
    this.awaited.shift()?.output.resolve(this.lines.join('\n'));
    this.lines = [];
  }
}
