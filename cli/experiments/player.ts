import { type PlayerServiceOptions, runServices } from '../../drivers/player-service.ts';
import { createLogger } from '../../lib/log.ts';
import { startDriver } from '../../local/driver.ts';
import { isolationOf } from '../../local/sandbox.ts';
import { playerRecord } from '../../match/profile/fingerprint.ts';
import { givenProfile } from '../../match/profile/read.ts';
import type { Profile } from '../../match/profile/schema.ts';
import { tokenFrom, urlFrom } from '../../seat/environment.ts';
import { checkModels } from '../check-models.ts';
import { stopSignal } from '../signals.ts';
import { printable } from '../terminal.ts';

type ServiceSettings = Pick<PlayerServiceOptions, 'url' | 'credential' | 'direct'> & {
  quiet?: boolean;
  dataDirectory?: string;
};

/** Services whose drivers are processes on this machine. */
export function serve(
  profile: Profile,
  count: number,
  { quiet, dataDirectory, ...settings }: ServiceSettings,
  signal: AbortSignal,
): Promise<void> {
  const player = playerRecord(profile);
  const log = createLogger('player').child({ player: player.name }, quiet ? { level: 'error' } : {});
  return runServices(
    count,
    { ...settings, player, log, drive: (seat) => startDriver({ ...seat, profile, dataDirectory }) },
    signal,
  );
}

export async function player(flags: {
  profile?: string;
  services: number;
  direct?: boolean;
  resultFile?: string;
}): Promise<void> {
  const profile = await givenProfile(flags.profile);
  if (!profile) throw new Error('say who plays, with --profile FILE');
  const credential = (): string => tokenFrom(process.env, 'credential from "meerkat token --groups player:NAME"');
  const settings = { url: urlFrom(process.env), credential, direct: flags.direct };
  // Without one, the model check would be paid for in vain.
  credential();
  isolationOf(profile);
  await checkModels([profile], flags.resultFile);
  console.error(printable(`Offering ${profile.spec.capabilities.playerName} to ${settings.url}`));
  await serve(profile, flags.services, settings, stopSignal());
}
