import type { KeyObject } from 'node:crypto';
import { sleep } from '../lib/back-off.ts';
import { HEARTBEAT_MS, sendHeartbeat } from '../match/barrier-client.ts';
import { liveMatches, type MatchRuntime } from '../match/runtime.ts';

/** Tells each live match that the API is up, until `stop`. Its outside seats' deadlines run only while it hears so. */
export async function sendHeartbeats(runtime: MatchRuntime, matchKey: KeyObject, stop: AbortSignal): Promise<void> {
  while (!stop.aborted) {
    // A barrier that is down has stopped its clocks anyway.
    for (const match of await liveMatches(runtime)) sendHeartbeat(match, matchKey).catch(() => {});
    await sleep(HEARTBEAT_MS, stop);
  }
}
