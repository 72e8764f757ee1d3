import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync } from 'node:fs';
import type { MatchDirectory } from '../../match/directory.ts';

const HELD = 75;
/** Long enough for a barrier that is leaving, or a repair. */
const HANDOVER_SECONDS = 15;

class LockHeld extends Error {}

/**
 * Waits until no other barrier holds the match, then holds it until it is disposed or this process ends, however it
 * ends. Node has no flock, but a lock that a child takes on our descriptor stays with us.
 */
export async function lockMatch(directory: MatchDirectory, patienceSeconds?: number): Promise<Disposable> {
  const patience = patienceSeconds ? ['--timeout', `${patienceSeconds}`, '--conflict-exit-code', `${HELD}`] : [];
  mkdirSync(directory.root, { recursive: true });
  const descriptor = openSync(directory.lockPath(), 'a');
  const locker = spawn('setpriv', ['--pdeathsig', 'KILL', 'flock', '--exclusive', ...patience, '3'], {
    stdio: ['ignore', 'ignore', 'inherit', descriptor],
  });
  const [status] = await once(locker, 'exit');
  if (status === HELD) throw new LockHeld('the match is in play; its barrier rebuilds its files when it next starts');
  if (status !== 0) throw new Error(`${directory.lockPath()} cannot be locked; the volume must support flock`);
  return { [Symbol.dispose]: () => closeSync(descriptor) };
}

/** A barrier on a node that is cut off may hold the lock for ever. Its replacement relies on journal-owner.ts alone. */
export function lockMatchIfFree(directory: MatchDirectory): Promise<Disposable | undefined> {
  return lockMatch(directory, HANDOVER_SECONDS).catch((error) => {
    if (!(error instanceof LockHeld)) throw error;
    return undefined;
  });
}
