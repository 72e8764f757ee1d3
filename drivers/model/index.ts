import { createLogger } from '../../lib/log.ts';
import { playerRecord } from '../../match/profile/fingerprint.ts';
import { effectiveCapabilities, type Profile } from '../../match/profile/schema.ts';
import { type SeatClient, SeatOver } from '../../seat/client.ts';
import { briefingFor } from './briefing.ts';
import { playAsDefuser } from './defuser.ts';
import { playAsExpert } from './expert.ts';
import type { ModelPlayer } from './model-player.ts';
import { connect } from './provider/connection.ts';
import { UsageLog } from './usage-log.ts';

export { preflight } from './preflight.ts';

/** Plays the client's role with the profile's model until its seat is over. */
export async function playWithModel(
  client: SeatClient,
  profile: Profile,
  env: NodeJS.ProcessEnv = process.env,
): Promise<void> {
  const { model } = profile.spec;
  if (!model) throw new Error(`${profile.metadata.name} names no model`);
  const capabilities = effectiveCapabilities(profile);
  const connection = await connect(model, capabilities.modelSettings, env, (text) => client.redact(text));
  try {
    const { seat, usage, ...seating } = await client.role();
    const briefing = briefingFor(seating, capabilities);
    const usageLog = new UsageLog(client, connection.redact, usage);
    const log = createLogger('driver').child({ seat, role: seating.role });
    const player: ModelPlayer = {
      client,
      seating,
      capabilities,
      prices: model.prices,
      briefing,
      connection,
      usageLog,
      log,
    };

    await client.report({ player: playerRecord(profile) });
    usageLog.write({ kind: 'system', text: briefing.system });
    await (seating.role === 'expert' ? playAsExpert(player) : playAsDefuser(player));
    await usageLog.report();
  } catch (error) {
    if (!(error instanceof SeatOver)) throw error;
  } finally {
    await connection.close();
  }
}
