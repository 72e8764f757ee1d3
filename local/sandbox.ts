// Runs a Player's command under bubblewrap, where it sees the system's programs, its own files and the network.

import { type SpawnSyncReturns, spawnSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, relative } from 'node:path';
import type { Agent, Profile } from '../match/profile/schema.ts';

const OWN_NAMESPACES = '--unshare-all --share-net --cap-drop ALL --die-with-parent --new-session'.split(' ');
const OWN_FOLDERS = '--proc /proc --dev /dev --tmpfs /tmp --setenv HOME /tmp --unsetenv TMPDIR'.split(' ');
const ETC = 'alternatives ca-certificates group hosts ld.so.cache localtime nsswitch.conf passwd resolv.conf ssl/certs';
const SYSTEM = ['/usr', '/bin', '/sbin', '/lib', '/lib64', ...ETC.split(' ').map((name) => `/etc/${name}`)];

const readOnly = (paths: readonly string[]): string[] => paths.flatMap((path) => ['--ro-bind-try', path, path]);
const BASE = [...OWN_NAMESPACES, ...OWN_FOLDERS, ...readOnly(SYSTEM)];
const isWithin = (path: string, folder: string): boolean => `${path}/`.startsWith(`${folder.replace(/\/$/, '')}/`);

let firstTry: SpawnSyncReturns<string> | undefined;

function whyNoSandbox(): string | undefined {
  firstTry ??= spawnSync('bwrap', [...BASE, '/bin/true'], { encoding: 'utf8' });
  const { status, error, stderr } = firstTry;
  if (status === 0) return undefined;
  return error ? 'bubblewrap is not installed; run "meerkat setup"' : stderr.trim() || `bwrap exited ${status}`;
}

/** How this machine runs a player. Throws for one that it cannot, or may not. */
export function isolationOf({ spec }: Profile): 'process' | 'sandbox' {
  const { playerName } = spec.capabilities;
  if (spec.image) throw new Error(`${playerName} is an image, which only Kubernetes runs; give it a command instead`);
  if (!spec.command) return 'process';
  const fault = whyNoSandbox();
  if (!fault) return 'sandbox';
  if (process.env.MEERKAT_ALLOW_UNSANDBOXED === '1') return 'process';
  throw new Error(
    `${playerName} is a command, and its sandbox cannot be set up (${fault}). Without one it could read the data directory and other seats' tokens; if you trust it, set MEERKAT_ALLOW_UNSANDBOXED=1`,
  );
}

/** An interpreter outside the system, such as a virtual environment's, needs the folder above its `bin`. */
function installationOf(program: string): string {
  const prefix = dirname(dirname(program));
  const isOwnFolder =
    basename(dirname(program)) === 'bin' && !isWithin(homedir(), prefix) && basename(prefix) !== '.local';
  return isOwnFolder ? prefix : program;
}

/** The command line that runs an agent. `hidden` are folders that stay empty even if its files hold them. */
export function agentCommand(profile: Profile, { folder, program, paths }: Agent, hidden: readonly string[]): string[] {
  const command = [program, ...(profile.spec.command?.slice(1) ?? [])];
  if (isolationOf(profile) === 'process') return ['setpriv', '--pdeathsig', 'KILL', 'env', '-C', folder, ...command];
  const interpreter = paths.includes(program) ? [] : [program, realpathSync(program)].map(installationOf);
  const own = [...interpreter, ...paths].filter((path) => !SYSTEM.some((system) => isWithin(path, system)));
  const emptied = [...SYSTEM, ...own].flatMap((shown) =>
    hidden.filter(existsSync).flatMap((secret) => {
      const [inner, outer] = [realpathSync(secret), existsSync(shown) ? realpathSync(shown) : shown];
      return isWithin(inner, outer) ? ['--tmpfs', join(shown, relative(outer, inner))] : [];
    }),
  );
  return ['bwrap', ...BASE, '--dir', folder, ...readOnly(own), ...emptied, '--chdir', folder, '--', ...command];
}
