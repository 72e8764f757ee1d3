import { PROVIDERS } from './providers.ts';
import type { ModelChoice, Profile } from './schema.ts';

/** Where a model's key may be, in order of preference. */
export function keyEnvNames(model: ModelChoice): readonly string[] {
  return model.apiKeyEnv ? [model.apiKeyEnv] : PROVIDERS[model.provider].keyEnvs;
}

/** The variables that this profile's driver reads: its own provider's, and no other player's. */
export function driverEnvNames({ spec: { model, env = [] } }: Profile): string[] {
  if (!model) return env;
  return [
    ...keyEnvNames(model),
    PROVIDERS[model.provider].baseUrlEnv,
    'HTTPS_PROXY',
    'NO_PROXY',
    'NODE_EXTRA_CA_CERTS',
  ];
}
