import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Duplex } from 'node:stream';
import { promisify } from 'node:util';
import { ENGINE_SERIES } from '../../match/engine.ts';
import { Unplayable } from './errors.ts';

const ENGINE = 'freeciv-server';
const NOBODY = 65534;

/**
 * The console of a fresh Freeciv. Its first line is the path of the engine's private folder, which the barrier can
 * write too. Destroying it kills the engine and removes the folder, and it closes when the engine dies.
 */
export type Terminal = Duplex;

/** Where engines come from: this process, or another that serves them. */
export type EngineHost = () => Promise<Terminal>;

/** Without `cmdlevel none`, which no save remembers, any connection could observe or take a seat. */
const FIRST_COMMANDS = 'cmdlevel none\nset aifill 0\n';

/** Where set-up puts the engine if the system has another. Root's runs as `nobody`, who cannot enter root's home. */
export function cachedEngineFolder(): string {
  const cache =
    process.getuid?.() === 0 ? '/var/cache' : process.env.XDG_CACHE_HOME || join(process.env.HOME ?? '/', '.cache');
  return join(cache, 'meerkat', `freeciv-${ENGINE_SERIES}`);
}

/** The console's wording depends on the locale, so the engine gets a fixed environment. */
const environment = (): NodeJS.ProcessEnv => ({
  PATH: `${cachedEngineFolder()}:${process.env.PATH}:/usr/games`,
  LC_ALL: 'C.UTF-8',
  TERM: 'dumb',
  // Compression only costs time on loopback.
  FREECIV_COMPRESSION_LEVEL: '0',
});

/** The engine refuses to run as root. */
const account = (): { uid?: number; gid?: number } => (process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {});

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

/** Synchronous, so that it is done even when the process is about to exit. */
const removeHome = (home: string): void => rmSync(home, { recursive: true, force: true, maxRetries: 3 });

async function launchIn(home: string): Promise<Terminal> {
  const { uid, gid } = account();
  if (uid && gid) chownSync(home, uid, gid);
  writeFileSync(join(home, 'first.serv'), FIRST_COMMANDS);
  const listening = ['-b', '127.0.0.1', '-p', String(await freePort()), '--Announce', 'none'];
  const flags = [...listening, '--ruleset', 'classic', '-e', '-r', 'first.serv'];
  // With a parent-death signal the engine cannot outlive us, even if we are killed.
  const engine = spawn('setpriv', ['--pdeathsig', 'KILL', ENGINE, ...flags], {
    cwd: home,
    env: { ...environment(), HOME: home },
    // Its own process group, so that Ctrl-C reaches it through us and is not taken for a crash.
    detached: true,
    ...account(),
  });
  await once(engine, 'spawn');
  const terminal = new Duplex({
    read() {},
    write: (chunk, _encoding, done) => engine.stdin.write(chunk, () => done()),
    destroy(error, done) {
      engine.kill('SIGKILL');
      removeHome(home);
      done(error);
    },
  });
  terminal.push(`${home}\n`);
  for (const output of [engine.stdout, engine.stderr]) output.on('data', (chunk) => terminal.push(chunk));
  engine.stdin.on('error', () => {});
  engine.on('close', () => terminal.push(null));
  return terminal;
}

/** Engines that are children of this process, each with a new home in `folder`. */
export function localEngines(folder: string = tmpdir()): EngineHost {
  return async () => {
    const home = mkdtempSync(join(folder, 'meerkat-engine-'));
    return launchIn(home).catch((error) => {
      removeHome(home);
      throw error;
    });
  };
}

/** The installed engine's version. Any other series than ours is refused by name. */
export async function engineVersion(): Promise<string> {
  const { stdout, stderr } = await promisify(execFile)(ENGINE, ['--version'], {
    env: environment(),
    cwd: '/',
    ...account(),
  }).catch(() => {
    throw new Unplayable(`${ENGINE} cannot be run; install it with "meerkat setup"`);
  });
  const version = /\d+\.\d+\.\d+/.exec(stdout + stderr)?.[0] ?? 'of an unknown version';
  if (!version.startsWith(`${ENGINE_SERIES}.`)) {
    throw new Unplayable(
      `Freeciv ${version} is installed, but scores only compare within ${ENGINE_SERIES}; "meerkat setup" adds that beside it`,
    );
  }
  return version;
}
