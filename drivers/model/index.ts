import { createLogger } from '../../core/log.ts';
import { playerRecord } from '../../core/profile/fingerprint.ts';
import { effectiveCapabilities, type Profile } from '../../core/profile/schema.ts';
import { type SeatClient, SeatOver } from '../seat-client.ts';
import { briefingFor } from './briefing.ts';
import { playAsDefuser } from './defuser.ts';
import { playAsExpert } from './expert.ts';
import { Ledger } from './ledger.ts';
import type { Player } from './player.ts';
import { connect } from './provider/connection.ts';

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
    const ledger = new Ledger(client, connection.redact, usage);
    const log = createLogger('driver').child({ seat, role: seating.role });
    const player: Player = { client, seating, capabilities, prices: model.prices, briefing, connection, ledger, log };

    await client.report({ player: playerRecord(profile) });
    ledger.write({ kind: 'system', text: briefing.system });
    await (seating.role === 'expert' ? playAsExpert(player) : playAsDefuser(player));
    await ledger.report();
  } catch (error) {
    if (!(error instanceof SeatOver)) throw error;
  } finally {
    await connection.close();
  }
}
