import { hash } from 'node:crypto';
import canonicalize from 'canonicalize';
import { foldName } from '../../lib/names.ts';
import type { PlayerRecord } from '../../seat/report.ts';
import type { ModelSettings } from './capabilities.ts';
import { effectiveCapabilities, type Profile } from './schema.ts';

const RECORDED_PROMPT_BYTES = 3000;

/** Request fields of the providers that leave what the model reads and writes alone. */
const NOT_GENERATION = new Set(
  Object.values({
    transport: ['stream', 'stream_options', 'timeout'],
    routing: ['provider', 'route', 'inference_geo', 'session_id'],
    caching: [
      'cache_control',
      'cache_prompt',
      'cache_salt',
      'prompt_cache_key',
      'prompt_cache_retention',
      'keep_alive',
    ],
    storage: ['store', 'metadata'],
    billing: ['service_tier', 'user', 'safety_identifier', 'labels'],
    responseMetadata: ['usage', 'logprobs', 'top_logprobs', 'include_reasoning'],
  })
    .flat()
    .map(foldName),
);

function generationSettings({ timeout, extraHeaders, promptCaching, extraBody = {}, ...rest }: ModelSettings): object {
  const kept = Object.entries(extraBody).filter(([key]) => !NOT_GENERATION.has(foldName(key)));
  return { ...rest, extraBody: Object.fromEntries(kept) };
}

/** SHA-256 of what makes this player the participant that it is: its model's name and its capabilities. */
export function fingerprint(profile: Profile): string {
  const { usageLimits, modelSettings, ...capabilities } = effectiveCapabilities(profile);
  const { model, policy, image, command } = profile.spec;
  const agent = image ? { image, command } : profile.agent?.digest;
  const participant = {
    ...capabilities,
    modelSettings: generationSettings(modelSettings),
    model: model?.name,
    policy,
    agent,
  };
  return hash('sha256', canonicalize(participant) ?? '');
}

/** A record has little room. The transcript has a long prompt whole, and the fingerprint covers all of it. */
function recorded(text: string): string {
  if (Buffer.byteLength(JSON.stringify(text)) <= RECORDED_PROMPT_BYTES) return text;
  return `${text.slice(0, 400).toWellFormed()} [cut; SHA-256 ${hash('sha256', text)}]`;
}

/** What a match stores about who played. It becomes public, so header values stay out. */
export function playerRecord(profile: Profile): PlayerRecord {
  const capabilities = effectiveCapabilities(profile);
  const { instructions, systemPrompt } = capabilities;
  const { extraHeaders, ...modelSettings } = capabilities.modelSettings;
  return {
    name: capabilities.playerName,
    ...(profile.spec.model && { model: profile.spec.model.name }),
    fingerprint: fingerprint(profile),
    ...((profile.spec.command ?? profile.spec.image) && { driver: 'agent', image: profile.spec.image }),
    identity: profile.spec.identity,
    capabilities: {
      ...capabilities,
      modelSettings,
      ...(instructions && { instructions: recorded(instructions) }),
      ...(systemPrompt && { systemPrompt: recorded(systemPrompt) }),
    },
  };
}
