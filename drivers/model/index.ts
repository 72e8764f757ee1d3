import { createLogger } from '../../lib/log.ts';
import { playerRecord } from '../../match/profile/fingerprint.ts';
import { effectiveCapabilities, type Profile } from '../../match/profile/schema.ts';
import { type SeatClient, SeatOver } from '../../seat/client.ts';
import { briefingFor } from './briefing.ts';
import { playAsDefuser } from './defuser.ts';
import { playAsExpert } from './expert.ts';
import { connect } from './provider/connection.ts';
import { Reporter } from './reporter.ts';

/** Plays the client's role with the profile's model until its seat is over. */
export async function playWithModel(
  client: SeatClient,
  profile: Profile,
  env: NodeJS.ProcessEnv = process.env,
): Promise<void> {
  const { model } = profile.spec;
  if (!model)
    throw new Error(`${profile.metadata.name} names no model; an agent of your own is started by play, run or player`);
  const capabilities = effectiveCapabilities(profile);
  const connection = await connect(model, capabilities.modelSettings, env, (text) => client.redact(text));
  try {
    // First, because a resumed match gives a player its earlier usage once it has said who it is.
    await client.report({ player: playerRecord(profile) });
    const { seat, usage, ...seating } = await client.role();
    const log = createLogger('driver').child({ seat, role: seating.role });
    const briefing = briefingFor(seating, capabilities);
    const reporter = new Reporter((report) => client.report(report), connection.redact, usage);
    let hasWarned = false;
    const onWarnings = (warnings: string[]): void => {
      if (!hasWarned) log.warn({ warnings }, 'the provider does not take every setting as given');
      hasWarned = true;
    };
    const player = { client, model, seating, capabilities, briefing, connection, reporter, log, onWarnings };

    reporter.write({ kind: 'system', text: briefing.system });
    await (seating.role === 'expert' ? playAsExpert(player) : playAsDefuser(player));
    await reporter.report();
  } catch (error) {
    if (!(error instanceof SeatOver)) throw error;
  } finally {
    await connection.close();
  }
}
