import { backOff, startChild } from '../../core/child.ts';
import { driverEnvNames } from '../../core/profile/environment.ts';
import type { Profile } from '../../core/profile/schema.ts';

const QUICK_FAILURES_ALLOWED = 5;
const QUICK_MS = 10_000;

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

  for (let failures = 0; !signal.aborted; await backOff(failures, signal)) {
    const startedAt = performance.now();
    const failure = await startChild(args, { env, inherit: driverEnvNames(profile), signal }).failure;
    if (!failure || signal.aborted) return;
    failures = performance.now() - startedAt < QUICK_MS ? failures + 1 : 0;
    if (failures > QUICK_FAILURES_ALLOWED) throw new Error(`its driver keeps crashing (${failure})`);
  }
}
