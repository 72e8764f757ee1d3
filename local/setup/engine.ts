// Debian 12's Freeciv for a system that has another. It is unpacked into a cache with all its libraries, and
// nothing of the system's is replaced.
import { spawnSync } from 'node:child_process';
import { chmodSync, globSync, mkdirSync, mkdtempDisposableSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cachedEngineFolder } from '../../engine-image/freeciv/process.ts';
import type { SystemPackage } from './packages.ts';

const KEYRING = '/usr/share/keyrings/debian-archive-keyring.gpg';

export const FETCHING_PACKAGES: readonly SystemPackage[] = [
  { name: 'mmdebstrap', provides: 'mmdebstrap' },
  { name: 'debian-archive-keyring', provides: KEYRING },
];

/** Takes the engine's place on PATH, and runs it on Debian 12's own loader and libraries. */
const launcher = (loader: string): string => `#!/bin/sh
root=\${0%/*}/debian
export FREECIV_DATA_PATH="$root/usr/share/games/freeciv" GCONV_PATH="$root/usr/${dirname(loader)}/gconv"
exec "$root/${loader}" --library-path "$root/${dirname(loader)}:$root/usr/${dirname(loader)}" \\
  "$root/usr/games/freeciv-server" "$@"
`;

/** apt checks the mirror's index against Debian's keys alone, and each package against that index. */
export function fetchEngine(): void {
  const folder = cachedEngineFolder();
  const mirror = process.env.MEERKAT_DEBIAN_MIRROR || 'http://deb.debian.org/debian';
  console.error(`meerkat: unpacking Debian 12's Freeciv in ${folder}`);
  mkdirSync(dirname(folder), { recursive: true });
  using draft = mkdtempDisposableSync(`${folder}-`);
  chmodSync(draft.path, 0o755);
  const root = join(draft.path, 'debian');
  const mode = process.getuid?.() === 0 ? 'root' : 'chrootless';
  const flags = [`--mode=${mode}`, '--variant=extract', '--include=freeciv-server'];
  const source = `deb [signed-by=${KEYRING}] ${mirror} bookworm main`;
  const { status, stderr } = spawnSync('mmdebstrap', [...flags, 'bookworm', root, source], { encoding: 'utf8' });
  if (status !== 0) {
    const causes = stderr?.match(/^[EW]: .*/gm)?.join('\n') ?? '';
    throw new Error(
      `no Freeciv with Debian's signature came from ${mirror}; MEERKAT_DEBIAN_MIRROR names another mirror\n${causes}`,
    );
  }
  const [loader = ''] = globSync('lib/*-linux-*/ld-linux*.so.*', { cwd: root });
  writeFileSync(join(draft.path, 'freeciv-server'), launcher(loader), { mode: 0o755 });
  rmSync(folder, { recursive: true, force: true });
  renameSync(draft.path, folder);
}
