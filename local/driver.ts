import { type Child, startChild, startProgram } from '../lib/child.ts';
import { restartOnCrash } from '../lib/crash-loop.ts';
import { driverEnvNames } from '../match/profile/environment.ts';
import type { Profile } from '../match/profile/schema.ts';
import { agentCommand } from './sandbox.ts';

/** A driver that ran this long had started properly. */
const HEALTHY_AFTER_MS = 10_000;

export interface DriverOptions {
  url: string;
  token: string;
  profile: Profile;
  /** Kept from an agent, whatever its files are. */
  dataDirectory?: string | undefined;
  /** Stops the driver. */
  signal: AbortSignal;
}

function launch({ url, token, profile, dataDirectory, signal }: DriverOptions): Child {
  const env = { MEERKAT_URL: url, MEERKAT_TOKEN: token };
  const options = { env, inherit: driverEnvNames(profile), signal };
  const { agent, spec } = profile;
  const hidden = [dataDirectory, process.env.MEERKAT_KEYS].flatMap((folder) => folder || []);
  if (agent) return startProgram(agentCommand(profile, agent, hidden), options);
  if (spec.policy) return startChild(['drive', '--policy', spec.policy], options);
  return startChild(['drive'], { ...options, env: { ...env, MEERKAT_PROFILE: JSON.stringify(profile) } });
}

/**
 * Plays one role in a process that holds its own token and its own provider's key, and no other credential.
 * A crashed driver is restarted. Resolves once the seat is over or the driver is stopped; rejects if it keeps crashing.
 */
export async function startDriver(options: DriverOptions): Promise<void> {
  const { signal } = options;
  const cause = await restartOnCrash(async () => {
    const startedAt = performance.now();
    const cause = await launch(options).failure;
    return cause ? { cause, madeProgress: performance.now() - startedAt > HEALTHY_AFTER_MS } : undefined;
  }, signal);
  if (cause) throw new Error(`its driver keeps crashing (${cause})`);
}
