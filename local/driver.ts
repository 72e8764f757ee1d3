import { startChild } from '../lib/child.ts';
import { restartOnCrash } from '../lib/crash-loop.ts';
import { driverEnvNames } from '../match/profile/environment.ts';
import type { Profile } from '../match/profile/schema.ts';

/** A driver that ran this long had started properly. */
const HEALTHY_AFTER_MS = 10_000;

export interface DriverOptions {
  url: string;
  token: string;
  profile: Profile;
  /** Stops the driver. */
  signal: AbortSignal;
}

/**
 * Plays one role in a process that holds its own token and its own provider's key, and no other credential.
 * A crashed driver is restarted. Resolves once the seat is over or the driver is stopped; rejects if it keeps crashing.
 */
export async function startDriver({ url, token, profile, signal }: DriverOptions): Promise<void> {
  const { policy } = profile.spec;
  const args = policy ? ['drive', '--policy', policy] : ['drive'];
  const env = { MEERKAT_URL: url, MEERKAT_TOKEN: token, ...(!policy && { MEERKAT_PROFILE: JSON.stringify(profile) }) };

  const cause = await restartOnCrash(async () => {
    const startedAt = performance.now();
    const cause = await startChild(args, { env, inherit: driverEnvNames(profile), signal }).failure;
    return cause ? { cause, madeProgress: performance.now() - startedAt > HEALTHY_AFTER_MS } : undefined;
  }, signal);
  if (cause) throw new Error(`its driver keeps crashing (${cause})`);
}
