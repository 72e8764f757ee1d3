import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Duplex } from 'node:stream';
import { promisify } from 'node:util';
import { ENGINE_SERIES } from '../../core/engine.ts';
import { Unplayable } from './errors.ts';

const ENGINE = 'freeciv-server';
const NOBODY = 65534;

/** A Freeciv that has loaded the rules and has no game yet. */
export interface Engine {
  /** Its private folder, which the barrier can write too. It goes when the engine does. */
  home: string;
  /** Its console. Destroying this kills the engine, and it closes when the engine dies. */
  terminal: Duplex;
}

/** Where engines come from: this machine, or the container next door. */
export type EngineHost = () => Promise<Engine>;

/** Without `cmdlevel none`, which no save remembers, any connection could observe or take a seat. */
const FIRST_COMMANDS = 'cmdlevel none\nset aifill 0\n';

/** The console's wording depends on the locale, so the engine gets a fixed environment. */
const environment = (): NodeJS.ProcessEnv => ({
  PATH: `${process.env.PATH}:/usr/games`,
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

/** Runs `launch` in a new home under `parent`. */
export async function inNewHome(parent: string, launch: (home: string) => Promise<Duplex>): Promise<Engine> {
  const home = mkdtempSync(join(parent, 'meerkat-engine-'));
  const { uid, gid } = account();
  if (uid && gid) chownSync(home, uid, gid);
  try {
    return { home, terminal: await launch(home) };
  } catch (error) {
    removeHome(home);
    throw error;
  }
}

/** Synchronous, so that it is done even when the process is about to exit. */
const removeHome = (home: string): void => rmSync(home, { recursive: true, force: true, maxRetries: 3 });

export async function launchEngine(home: string): Promise<Duplex> {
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
  for (const output of [engine.stdout, engine.stderr]) output.on('data', (chunk) => terminal.push(chunk));
  engine.stdin.on('error', () => {});
  engine.on('close', () => terminal.push(null));
  return terminal;
}

export const localEngines = (): EngineHost => () => inNewHome(tmpdir(), launchEngine);

/** Starts the first engine at once, so that it loads its rules while the caller loads its own code. */
export async function startedEarly(host: EngineHost): Promise<EngineHost> {
  let early: Promise<Engine> | undefined = host();
  // Loading code blocks the event loop, so the process must exist first. A failure shows when it is taken.
  await early.catch(() => {});
  return () => {
    const engine = early ?? host();
    early = undefined;
    return engine;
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
      `Freeciv ${version} is installed, but scores only compare within ${ENGINE_SERIES}; install that series`,
    );
  }
  return version;
}
