import { enableCompileCache } from 'node:module';
import { Command } from 'commander';
import { VERSION } from '../lib/package.ts';
import * as barrier from './commands/barrier.ts';
import * as check from './commands/check.ts';
import * as cluster from './commands/cluster.ts';
import * as drive from './commands/drive.ts';
import * as experiments from './commands/experiments.ts';
import * as fingerprint from './commands/fingerprint.ts';
import * as mcp from './commands/mcp.ts';
import * as play from './commands/play.ts';
import * as prune from './commands/prune.ts';
import * as render from './commands/render.ts';
import * as serve from './commands/serve.ts';
import * as setup from './commands/setup.ts';
import * as site from './commands/site.ts';
import * as token from './commands/token.ts';
import * as verify from './commands/verify.ts';

enableCompileCache();

// A child of meerkat stops when its parent does, even if the parent was killed.
if (process.channel) {
  process.once('disconnect', () => process.kill(process.pid, 'SIGTERM'));
  process.channel.unref();
}

const program = new Command('meerkat')
  .description('Six language models play one Freeciv world, and are ranked.')
  .version(VERSION);

// A command's file declares its flags and imports its work only when run: each role loads what it uses.
for (const command of [
  setup,
  play,
  check,
  serve,
  token,
  drive,
  mcp,
  fingerprint,
  render,
  site,
  prune,
  verify,
  experiments,
  cluster,
  barrier,
])
  command.register(program);

try {
  await program.parseAsync();
} catch (error) {
  console.error(`meerkat: ${error instanceof Error ? error.message : error}`);
  process.exit(1);
}
