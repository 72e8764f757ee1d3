import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { makeScratch, removeScratch } from './scratch.ts';

interface PrivateRedis {
  /** The path of its Unix socket, in a folder that only this user can enter. */
  url: string;
  close(): Promise<void>;
}

/** `setpriv` has the kernel end Redis with this process, however this process ends. */
async function launch(socket: string): Promise<ChildProcess> {
  const settings = ['--port', '0', '--unixsocket', socket, '--save', '', '--appendonly', 'no'];
  const server = spawn('setpriv', ['--pdeathsig', 'KILL', 'redis-server', ...settings], {
    env: { PATH: process.env.PATH },
    stdio: ['ignore', 'pipe', 'ignore'],
    // Ctrl-C is for the run, which needs Redis while it winds down.
    detached: true,
  });
  await new Promise<void>((resolve, reject) => {
    createInterface(server.stdout).on('line', (line) => /ready to accept connections/i.test(line) && resolve());
    const fail = (): void => reject(new Error('redis-server did not start; run "meerkat setup" to install it'));
    server.on('error', fail).on('exit', fail);
  });
  return server;
}

/** A Redis for one run of an experiment, named by the path that the run has claimed. It stores nothing, and restarts. */
export async function startPrivateRedis(claimed: string, onRestart: () => void): Promise<PrivateRedis> {
  await removeScratch(claimed);
  const url = join(await makeScratch(claimed), 'socket');
  let closing = false;
  let server: Promise<ChildProcess | undefined>;

  const keepRunning = async (): Promise<ChildProcess> =>
    (await launch(url)).once('exit', () => {
      if (closing) return;
      onRestart();
      server = keepRunning().catch(() => undefined);
    });
  const close = async (): Promise<void> => {
    closing = true;
    const running = await server.catch(() => undefined);
    if (running?.kill('SIGKILL')) await once(running, 'exit');
    await removeScratch(claimed);
  };

  server = keepRunning();
  await server.catch(async (error) => {
    await close();
    throw error;
  });
  return { url, close };
}
