import { createPublicKey } from 'node:crypto';
import { readPublicKeys } from '../lib/tokens/public-keys.ts';
import { revocationsPath } from '../lib/tokens/revocations.ts';
import { ENGINE_SERIES } from '../match/engine.ts';
import { configuredDefaults } from '../match/resolve.ts';
import { loadScenarios } from '../match/scenario-file.ts';
import { MatchStore } from '../match/store.ts';
import { publicFacts } from '../pages/summary.ts';
import { createGate, type Portal, type Trust } from './auth/gate.ts';
import { configuredRevocations, ownRevocations } from './auth/revocation-list.ts';
import type { ApiContext } from './context.ts';

/** What the host supplies. The rest of the context comes from the environment. */
export type ApiParts = Pick<ApiContext, 'dataDirectory' | 'runtime' | 'keys' | 'log' | 'paint' | 'closing'> &
  Partial<Pick<ApiContext, 'engine' | 'redisUrl'>>;

async function configurePortal(): Promise<Portal | undefined> {
  const {
    MEERKAT_PORTAL_HEADER: header,
    MEERKAT_PORTAL_KEYS_FILE: keys,
    MEERKAT_PORTAL_AUDIENCE: audience,
  } = process.env;
  if (!header && !keys) return undefined;
  if (!header || !keys) {
    throw new Error('set both MEERKAT_PORTAL_HEADER and MEERKAT_PORTAL_KEYS_FILE: an unsigned header is never trusted');
  }
  return { header, publicKeys: await readPublicKeys(keys), audience: audience || undefined };
}

async function configureTrust({ dataDirectory, keys, log }: ApiParts): Promise<Trust> {
  const { MEERKAT_HARNESS_KEYS_FILE: keysFile, MEERKAT_REVOCATIONS: list } = process.env;
  return {
    publicKeys: [createPublicKey(keys.issuer), ...(keysFile ? await readPublicKeys(keysFile) : [])],
    revocations: [
      ownRevocations(revocationsPath(dataDirectory)),
      ...(list ? [await configuredRevocations(list, log)] : []),
    ],
    portal: await configurePortal(),
  };
}

export async function configureApi(parts: ApiParts): Promise<ApiContext> {
  // A wrong setting stops the server now, and not its first match.
  configuredDefaults();
  return {
    ...parts,
    ...createGate(await configureTrust(parts), parts.log),
    engine: parts.engine ?? ENGINE_SERIES,
    redisUrl: parts.redisUrl ?? (process.env.MEERKAT_REDIS_URL || undefined),
    store: new MatchStore(parts.dataDirectory, publicFacts),
    scenarios: await loadScenarios(),
  };
}
