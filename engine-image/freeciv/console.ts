import { createInterface } from 'node:readline';
import type { Duplex } from 'node:stream';
import { EngineLost } from './errors.ts';

/** The engine's admin console. Commands run one after another. */
export class EngineConsole {
  private readonly terminal: Duplex;
  private lines: string[] = [];
  private readonly awaited: { marker: RegExp; output: PromiseWithResolvers<string> }[] = [];
  private lost: EngineLost | undefined;

  constructor(terminal: Duplex) {
    this.terminal = terminal;
    createInterface({ input: terminal })
      .on('line', (line) => this.receive(line))
      .on('error', () => terminal.destroy());
    terminal.on('end', () => terminal.destroy());
    terminal.on('close', () => {
      this.lost = new EngineLost(`it exited, saying: ${this.lines.slice(-3).join(' ')}`);
      for (const { output } of this.awaited.splice(0)) output.reject(this.lost);
    });
  }

  /** All that the engine prints up to a line that matches. */
  outputUntil(marker: RegExp): Promise<string> {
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
