import { execFileSync, spawnSync } from 'node:child_process';
import { engineVersion } from '../../engine-image/freeciv/process.ts';
import { ENGINE_SERIES } from '../../match/engine.ts';
import { FETCHING_PACKAGES, fetchEngine } from './engine.ts';
import { isPresent, missingPackages, type Purpose, type SystemPackage } from './packages.ts';

const namesOf = (packages: SystemPackage[]): string[] => packages.map(({ name }) => name);

const ENGINE = { name: 'freeciv-server', provides: 'freeciv-server' };
const NO_ENGINE = `Freeciv ${ENGINE_SERIES} can be installed only where there is apt. Install Docker or Podman, and run bin/meerkat from a checkout: it then uses a container`;

/** Through sudo unless root. Output goes to stderr. */
function runAsRoot(command: string[]): void {
  const [program = '', ...args] = [
    ...(process.getuid?.() === 0 ? [] : ['sudo']),
    ...['env', 'DEBIAN_FRONTEND=noninteractive', ...command],
  ];
  if (spawnSync(program, args, { stdio: ['inherit', 2, 2] }).status !== 0)
    throw new Error(`"${command.join(' ')}" failed`);
}

function offersOurEngine(): boolean {
  const policy = execFileSync('apt-cache', ['policy', 'freeciv-server'], { env: { ...process.env, LC_ALL: 'C' } });
  return policy.includes(`Candidate: ${ENGINE_SERIES}.`);
}

function installWithApt(packages: SystemPackage[]): void {
  const names = namesOf(packages);
  console.error(`meerkat: installing ${names.join(', ')}`);
  runAsRoot(['apt-get', '-qq', '-o', 'DPkg::Lock::Timeout=300', 'install', '--no-install-recommends', ...names]);
  const services = namesOf(packages.filter(({ service }) => service));
  if (services.length > 0 && isPresent('/run/systemd/system'))
    runAsRoot(['systemctl', 'disable', '--now', ...services]);
}

/** Sudo asks for a password only where someone can type it. */
function mayRunAsRoot(): boolean {
  if (process.getuid?.() === 0) return true;
  return spawnSync('sudo', process.stdin.isTTY ? ['true'] : ['-n', 'true'], { stdio: 'inherit' }).status === 0;
}

function explain(missing: SystemPackage[]): void {
  const names = namesOf(missing);
  const advice = isPresent('apt-get')
    ? `as root, run: apt-get update && apt-get install --no-install-recommends ${names.join(' ')}`
    : `install your system's counterparts of Debian's ${names.join(' ')}`;
  if (missing.some(({ optional }) => !optional)) throw new Error(`packages are missing; ${advice}`);
  console.error(`meerkat: videos may draw some names as boxes; ${advice}`);
}

/** Installs the engine and the system packages that are missing, or says how to. */
export async function installMissing(purpose: Purpose): Promise<void> {
  const needsEngine = !(await engineVersion().catch(() => undefined));
  const missing = missingPackages(purpose);
  if (!needsEngine && missing.length === 0) return;
  if (needsEngine && !isPresent('apt-get')) throw new Error(NO_ENGINE);
  const mayInstall = isPresent('apt-get') && mayRunAsRoot();
  if (mayInstall) runAsRoot(['apt-get', '-qq', 'update']);

  // An engine that the system has already is never replaced.
  const fetches = needsEngine && (isPresent(ENGINE.provides) || !offersOurEngine());
  if (fetches) missing.push(...FETCHING_PACKAGES.filter(({ provides }) => !isPresent(provides)));
  else if (needsEngine) missing.push(ENGINE);
  if (missing.length > 0) (mayInstall ? installWithApt : explain)(missing);
  if (fetches) fetchEngine();
}
