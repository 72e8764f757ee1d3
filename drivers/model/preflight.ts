import type { LanguageModelV4FilePart } from '@ai-sdk/provider';
import { effectiveCapabilities, type Profile } from '../../match/profile/schema.ts';
import { SOLO } from '../../seat/protocol.ts';
import { briefingFor } from './briefing.ts';
import { picturePart } from './conversation.ts';
import { connect } from './provider/connection.ts';
import { CallFailure, Outage, turnedAway } from './provider/failure.ts';

const PATIENCE_SECONDS = 60;
const CHECK = 'This is a connection check, and no game has started. Answer at once, with no actions.';

async function blankPicture({ width, height }: { width: number; height: number }): Promise<LanguageModelV4FilePart> {
  const { createCanvas } = await import('@napi-rs/canvas');
  return picturePart(await createCanvas(width, height).encode('png'));
}

/**
 * Throws, naming the cause, if a profile could not play. It makes one call shaped like a real one: a list of models
 * would not show a wrong key on OpenRouter, spent credit, or a setting or picture that the model does not take.
 */
export async function preflight(profile: Profile, env: NodeJS.ProcessEnv = process.env): Promise<void> {
  const { model } = profile.spec;
  if (!model) return;
  const capabilities = effectiveCapabilities(profile);
  const { modelSettings, imageSize, playerName } = capabilities;
  const connection = await connect(model, modelSettings, env);
  const { system, ...format } = briefingFor({ role: 'defuser', team: false, protocol: SOLO.defuser }, capabilities);
  const content = [{ type: 'text', text: CHECK } as const, ...(imageSize ? [await blankPicture(imageSize)] : [])];
  try {
    await connection.call(
      {
        ...format,
        prompt: [
          { role: 'system', content: system },
          { role: 'user', content },
        ],
      },
      Math.min(PATIENCE_SECONDS, modelSettings.timeout),
    );
  } catch (failure) {
    if (!(failure instanceof CallFailure)) throw failure;
    const why = failure instanceof Outage ? failure.why : failure.kind;
    // A busy or slow provider says nothing against the profile, and the driver sits those out.
    if (why === 'busy' || why === 'hang' || why === 'refusal') return;
    const advice =
      why === 'unreachable' ? 'check its address, and that it is running' : "check the profile's capabilities";
    const cause = why === 'denied' ? turnedAway(connection.endpoint, failure) : `${failure.message}; ${advice}`;
    throw new Error(`${playerName} cannot play: ${cause}`);
  } finally {
    await connection.close();
  }
}
