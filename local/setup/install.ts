import { execFileSync, spawnSync } from 'node:child_process';
import { ENGINE_SERIES } from '../../match/engine.ts';
import { isPresent, missingPackages, type Purpose, type SystemPackage } from './packages.ts';

const namesOf = (packages: SystemPackage[]): string[] => packages.map(({ name }) => name);

const NO_ENGINE = `this system has no package of Freeciv ${ENGINE_SERIES}. From a checkout, the container does the same job:
  docker build -f engine-image/Dockerfile -t meerkat . && docker run --rm -it -v meerkat:/data meerkat play`;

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
  runAsRoot(['apt-get', '-qq', 'update']);
  if (names.includes('freeciv-server') && !offersOurEngine()) throw new Error(NO_ENGINE);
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
  const hasApt = isPresent('apt-get');
  if (!hasApt && names.includes('freeciv-server')) throw new Error(NO_ENGINE);
  const advice = hasApt
    ? `as root, run: apt-get update && apt-get install --no-install-recommends ${names.join(' ')}`
    : `install your system's counterparts of Debian's ${names.join(' ')}`;
  if (missing.some(({ optional }) => !optional)) throw new Error(`packages are missing; ${advice}`);
  console.error(`meerkat: videos may draw some names as boxes; ${advice}`);
}

/** Installs the system packages that are missing, or says how to. */
export function installMissing(purpose: Purpose): void {
  const missing = missingPackages(purpose);
  if (missing.length === 0) return;
  if (isPresent('apt-get') && mayRunAsRoot()) installWithApt(missing);
  else explain(missing);
}
