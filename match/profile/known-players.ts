// What a data directory remembers of the players that meerkat has started or checked there, by fingerprint.
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { readJson } from '../../lib/files.ts';
import type { Usage } from '../../seat/report.ts';
import type { CheckResult } from './check-result.ts';
import { fingerprint } from './fingerprint.ts';
import type { Profile } from './schema.ts';

interface KnownPlayer {
  /** For `fork`. One with `extraHeaders` is not kept, since they may be secret. */
  profile?: Profile | undefined;
  /** What its latest check took, for `plan`. */
  check?: Usage | undefined;
}

const pathOf = (dataDirectory: string, print: string): string =>
  join(dataDirectory, 'players', `${encodeURIComponent(print)}.json`);

/** Empty where the file is missing or damaged: the next match or check writes it again. */
export const knownPlayer = (dataDirectory: string, print: string): Promise<KnownPlayer> =>
  readJson<KnownPlayer>(pathOf(dataDirectory, print)).then(Object, () => ({}));

export async function rememberPlayers(
  dataDirectory: string,
  profiles: readonly (Profile | undefined)[],
  checks: readonly CheckResult[],
): Promise<void> {
  for (const [print, profile] of new Map(profiles.flatMap((one) => (one ? [[fingerprint(one), one] as const] : [])))) {
    const { playerName, modelSettings } = profile.spec.capabilities;
    const [passed, namesake] = checks.filter(({ player, problem }) => player === playerName && !problem);
    const check = (!namesake && passed?.usage) || (await knownPlayer(dataDirectory, print)).check;
    const path = pathOf(dataDirectory, print);
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await writeFileAtomic(path, JSON.stringify({ profile: modelSettings.extraHeaders ? undefined : profile, check }));
  }
}
