import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** Each purpose needs all that the ones before it need. */
export const PURPOSES = ['play', 'experiments', 'tests'] as const;
export type Purpose = (typeof PURPOSES)[number];

export interface SystemPackage {
  /** Debian's name for it. */
  name: string;
  /** A program or an absolute path that shows it is there. */
  provides: string;
  /** Without it, only some text is drawn as boxes. */
  optional?: boolean;
  /** Debian starts it as a service, which meerkat does not use. */
  service?: boolean;
}

const FONTS = '/usr/share/fonts/truetype';

const PACKAGES: Record<Purpose, SystemPackage[]> = {
  play: [
    { name: 'ffmpeg', provides: 'ffmpeg' },
    { name: 'fonts-dejavu-core', provides: `${FONTS}/dejavu/DejaVuSans.ttf`, optional: true },
    { name: 'fonts-noto-core', provides: `${FONTS}/noto/NotoSans-Regular.ttf`, optional: true },
    { name: 'fonts-wqy-microhei', provides: `${FONTS}/wqy/wqy-microhei.ttc`, optional: true },
  ],
  experiments: [
    { name: 'redis-server', provides: 'redis-server', service: true },
    { name: 'bubblewrap', provides: 'bwrap' },
  ],
  tests: [
    { name: 'chromium', provides: 'chromium' },
    { name: 'prometheus', provides: 'promtool', service: true },
    { name: 'python3', provides: 'python3' },
    { name: 'curl', provides: 'curl' },
    { name: 'jq', provides: 'jq' },
  ],
};

export function isPresent(programOrPath: string): boolean {
  if (programOrPath.startsWith('/')) return existsSync(programOrPath);
  const folders = [...(process.env.PATH ?? '').split(delimiter), '/usr/games'];
  return folders.some((folder) => existsSync(join(folder, programOrPath)));
}

export function missingPackages(purpose: Purpose): SystemPackage[] {
  const wanted = PURPOSES.slice(0, PURPOSES.indexOf(purpose) + 1).flatMap((one) => PACKAGES[one]);
  return wanted.filter(({ provides }) => !isPresent(provides));
}
