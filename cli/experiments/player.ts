import { readFileSync } from 'node:fs';
import { createLogger } from '../../core/log.ts';
import { playerRecord } from '../../core/profile/fingerprint.ts';
import { parseProfile, readProfile } from '../../core/profile/read.ts';
import type { Profile } from '../../core/profile/schema.ts';
import { PlayerService, type PlayerServiceOptions } from '../../drivers/player-service.ts';
import { startDriver } from '../local/driver.ts';
import { stopSignal } from '../signals.ts';
import { printable } from '../table.ts';

export type ServiceSettings = Pick<PlayerServiceOptions, 'url' | 'credential' | 'direct'> & { quiet?: boolean };

/** Makes one call to the profile's model, so that a wrong key or name costs no match. */
export async function checkModel(profile: Profile): Promise<void> {
  if (profile.spec.model) await (await import('../../drivers/model/index.ts')).preflight(profile);
}

/** Runs services of one player until the signal aborts, or one of them is refused for good. */
export async function serve(
  profile: Profile,
  count: number,
  { quiet, ...settings }: ServiceSettings,
  signal: AbortSignal,
): Promise<void> {
  const player = playerRecord(profile);
  const log = createLogger('player').child({ player: player.name }, quiet ? { level: 'error' } : {});
  const drive: PlayerServiceOptions['drive'] = (seat) => startDriver({ ...seat, profile });
  const services = Array.from({ length: count }, () =>
    new PlayerService({ ...settings, player, drive, log }).run(signal),
  );
  const failed = (await Promise.allSettled(services)).find((outcome) => outcome.status === 'rejected');
  if (failed) throw failed.reason;
}

function settingsFromEnv({
  MEERKAT_URL: url = '',
  MEERKAT_TOKEN = '',
  MEERKAT_TOKEN_FILE,
}: NodeJS.ProcessEnv): ServiceSettings {
  if (!/^https?:$/.test(URL.parse(url)?.protocol ?? ''))
    throw new Error("set MEERKAT_URL to the API's address, such as http://127.0.0.1:8080");
  const credential = (): string => {
    const token = (MEERKAT_TOKEN_FILE ? readFileSync(MEERKAT_TOKEN_FILE, 'utf8') : MEERKAT_TOKEN).trim();
    if (/^[!-~]+$/.test(token)) return token;
    throw new Error(
      'set MEERKAT_TOKEN to the player\'s credential, from "meerkat token --name YOU --groups player:NAME"',
    );
  };
  credential();
  return { url, credential };
}

export async function player(flags: { profile?: string; services: number; direct?: boolean }): Promise<void> {
  const { MEERKAT_PROFILE = '' } = process.env;
  if (!flags.profile && !MEERKAT_PROFILE) throw new Error('say who plays, with --profile FILE');
  const profile = flags.profile ? await readProfile(flags.profile) : parseProfile(MEERKAT_PROFILE, 'MEERKAT_PROFILE');
  const settings = { ...settingsFromEnv(process.env), direct: flags.direct };
  await checkModel(profile);
  console.error(printable(`Offering ${profile.spec.capabilities.playerName} to ${settings.url}`));
  await serve(profile, flags.services, settings, stopSignal());
}
