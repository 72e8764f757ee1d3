import type { Draft, Reference } from '../kube/kinds.ts';

/** A Secret's `data`: values in base64. */
export type SecretData = Record<string, string>;

/** All that a driver knows: where to play, its own token and its own provider's key. */
export function driverSecret(
  metadata: Reference,
  access: { url: string; token: string },
  credentials: SecretData,
): Draft<'Secret'> {
  return {
    kind: 'Secret',
    metadata,
    immutable: true,
    data: { ...credentials, MEERKAT_URL: btoa(access.url), MEERKAT_TOKEN: btoa(access.token) },
  };
}
