import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, mkdtempSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Duplex } from 'node:stream';
import { promisify } from 'node:util';
import { ENGINE_SERIES } from '../../core/engine.ts';
import { Unplayable } from './errors.ts';

const ENGINE = 'freeciv-server';
const NOBODY = 65534;

/** The files in its home that an engine starts from. */
export const START_SCRIPT = 'start.serv';
export const START_SAVE = 'origin.sav';

/** Where engines come from: this machine, or the container next door. */
export interface EngineHost {
  /** An empty private folder that both the barrier and the next engine can write. */
  makeHome(): string;
  /** The engine's console. Destroying it kills the engine; it closes when the engine dies. */
  launch(home: string, options: { fromSave: boolean }): Promise<Duplex>;
}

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

export function localEngines(parent = tmpdir()): EngineHost {
  return {
    makeHome() {
      const home = mkdtempSync(join(parent, 'meerkat-engine-'));
      const { uid, gid } = account();
      if (uid && gid) chownSync(home, uid, gid);
      return home;
    },

    async launch(home, { fromSave }) {
      const flags = ['-b', '127.0.0.1', '-p', String(await freePort()), '--Announce', 'none', '--ruleset', 'classic'];
      const files = ['-r', START_SCRIPT, ...(fromSave ? ['-f', START_SAVE] : [])];
      // With a parent-death signal the engine cannot outlive us, even if we are killed.
      const engine = spawn('setpriv', ['--pdeathsig', 'KILL', ENGINE, ...flags, '-e', ...files], {
        cwd: home,
        env: { ...environment(), HOME: home },
        // Its own process group, so that Ctrl-C reaches it through us and is not taken for a crash.
        detached: true,
        ...account(),
      });
      await once(engine, 'spawn');
      const terminal = new Duplex({
        read() {},
        write: (chunk, _encoding, done) => engine.stdin.write(chunk, done),
        destroy(error, done) {
          engine.kill('SIGKILL');
          done(error);
        },
      });
      for (const output of [engine.stdout, engine.stderr]) output.on('data', (chunk) => terminal.push(chunk));
      engine.stdin.on('error', () => terminal.destroy());
      engine.on('close', () => terminal.push(null));
      return terminal;
    },
  };
}

/** Synchronous, so that it is done even when the process is about to exit. */
export const removeHome = (home: string): void => rmSync(home, { recursive: true, force: true, maxRetries: 3 });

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
