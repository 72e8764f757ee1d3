import { keyEnvNames } from '../../../match/profile/environment.ts';
import { PROVIDERS, type WireFormat } from '../../../match/profile/providers.ts';
import type { ModelChoice } from '../../../match/profile/schema.ts';

export interface Endpoint {
  wire: WireFormat;
  baseUrl: string;
  key: string | undefined;
  /** The variable that holds the key, or should. */
  keyEnv: string;
}

/** Anthropic's and Google's own clients take a bare origin, so that is what people have in these variables. */
const versionPath = (wire: WireFormat): string => (wire === 'google' ? '/v1beta' : '/v1');

function baseUrlOf(model: ModelChoice, env: NodeJS.ProcessEnv): string {
  const { wire, baseUrl, baseUrlEnv } = PROVIDERS[model.provider];
  const given = model.baseUrl ?? (env[baseUrlEnv]?.trim() || baseUrl);
  if (!given) throw new Error(`${model.name} has no address; set model.baseUrl in its profile, or ${baseUrlEnv}`);
  const url = URL.parse(given);
  if (!url || !/^https?:$/.test(url.protocol) || url.password || url.search) {
    throw new Error(
      `${model.baseUrl ? 'model.baseUrl' : baseUrlEnv} must be an http or https address with no password or query`,
    );
  }
  return url.origin + (url.pathname.replace(/\/+$/, '') || versionPath(wire));
}

/** Where a model is, and its key. Reads `env` alone, and throws if either is missing. */
export function findEndpoint(model: ModelChoice, env: NodeJS.ProcessEnv): Endpoint {
  const { wire, needsKey } = PROVIDERS[model.provider];
  const names = keyEnvNames(model);
  const keyEnv = names.find((name) => env[name]?.trim()) ?? names.join(' or ');
  const key = env[keyEnv]?.trim() || undefined;
  if (!key && (needsKey || model.apiKeyEnv)) throw new Error(`${model.name} needs a key; set ${keyEnv}`);
  if (key && !/^[!-~]+$/.test(key)) throw new Error(`${keyEnv} is not one word; set it to the key alone`);
  return { wire, baseUrl: baseUrlOf(model, env), key, keyEnv };
}
