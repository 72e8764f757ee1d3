import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync } from 'node:fs';
import type { MatchDirectory } from '../../match/directory.ts';

const HELD = 75;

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
  if (status === HELD) throw new Error('the match is in play; its barrier rebuilds its files when it next starts');
  if (status !== 0) throw new Error(`${directory.lockPath()} cannot be locked; the volume must support flock`);
  return { [Symbol.dispose]: () => closeSync(descriptor) };
}
