import { once } from 'node:events';
import type { Command } from 'commander';
import { wholeNumber } from '../options.ts';
import { stopSignal } from '../signals.ts';

export function register(program: Command): void {
  program
    .command('barrier', { hidden: true })
    .description('Run one match. A runtime starts this, with the match in its environment.')
    .option('--host <address>', 'where to listen', '127.0.0.1')
    .option('--port <number>', 'the port; 0 picks a free one', wholeNumber(0, 65535), 0)
    .option('--engine <dir>', 'get engines from the process that serves them in this folder')
    .action(async (flags: { host: string; port: number; engine?: string }) => {
      const stop = stopSignal();

      const { runBarrier } = await import('../../engine-image/barrier/main.ts');
      await runBarrier(flags, stop);
      process.exit(0);
    });

  program
    .command('engine', { hidden: true })
    .description("Start a fresh Freeciv for each barrier that asks. This is the engine container's command.")
    .argument('<dir>', 'a folder shared with the barrier')
    .action(async (shared: string) => {
      const stopped = once(stopSignal(), 'abort');
      const { serveEngines } = await import('../../engine-image/freeciv/sidecar.ts');
      const server = await serveEngines(shared);
      await stopped;
      // The barrier is stopped at the same moment, and needs its engine to finish the task in hand.
      await server[Symbol.asyncDispose]();
      process.exit(0);
    });
}
