import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** Each purpose needs all that the ones before it need. */
export const PURPOSES = ['play', 'experiments', 'tests'] as const;
export type Purpose = (typeof PURPOSES)[number];

export interface SystemPackage {
  /** Debian's name for it. */
  name: string;
  purpose: Purpose;
  /** A program or an absolute path that shows it is there. */
  provides: string;
  /** Without it, only some text is drawn as boxes. */
  optional?: boolean;
  /** Debian starts it as a service, which meerkat does not use. */
  service?: boolean;
}

const FONTS = '/usr/share/fonts/truetype';

const PACKAGES: readonly SystemPackage[] = [
  { name: 'ffmpeg', purpose: 'play', provides: 'ffmpeg' },
  { name: 'fonts-dejavu-core', purpose: 'play', provides: `${FONTS}/dejavu/DejaVuSans.ttf`, optional: true },
  { name: 'fonts-noto-core', purpose: 'play', provides: `${FONTS}/noto/NotoSans-Regular.ttf`, optional: true },
  { name: 'fonts-wqy-microhei', purpose: 'play', provides: `${FONTS}/wqy/wqy-microhei.ttc`, optional: true },
  { name: 'redis-server', purpose: 'experiments', provides: 'redis-server', service: true },
  { name: 'bubblewrap', purpose: 'experiments', provides: 'bwrap' },
  { name: 'chromium', purpose: 'tests', provides: 'chromium' },
  { name: 'prometheus', purpose: 'tests', provides: 'promtool', service: true },
  { name: 'python3', purpose: 'tests', provides: 'python3' },
  { name: 'curl', purpose: 'tests', provides: 'curl' },
  { name: 'jq', purpose: 'tests', provides: 'jq' },
];

export function isPresent(programOrPath: string): boolean {
  if (programOrPath.startsWith('/')) return existsSync(programOrPath);
  const folders = [...(process.env.PATH ?? '').split(delimiter), '/usr/games'];
  return folders.some((folder) => existsSync(join(folder, programOrPath)));
}

export function missingPackages(purpose: Purpose): SystemPackage[] {
  const wanted = PACKAGES.filter((item) => PURPOSES.indexOf(item.purpose) <= PURPOSES.indexOf(purpose));
  return wanted.filter(({ provides }) => !isPresent(provides));
}
