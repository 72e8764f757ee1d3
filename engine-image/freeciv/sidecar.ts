// Engines for a barrier from the process beside it: the other container of its pod, or the local runtime.
import { once } from 'node:events';
import { type FileHandle, open, rm } from 'node:fs/promises';
import { connect, createServer, type Socket } from 'node:net';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { type EngineHost, localEngines, type Terminal } from './process.ts';

const RETRY_MS = 25;

/** By way of the descriptor, since a socket's own path may have only 107 bytes. */
const socketIn = (folder: FileHandle): string => `/proc/self/fd/${folder.fd}/engine.sock`;

async function relay(socket: Socket, terminal: Terminal): Promise<void> {
  socket.on('close', () => terminal.destroy());
  if (socket.destroyed) terminal.destroy();
  await Promise.allSettled([pipeline(socket, terminal), pipeline(terminal, socket)]);
}

/**
 * A barrier can replay only into a fresh engine, so each connection gets one that lives as long as it does. The first
 * starts at once, and loads its rules while the barrier loads its code. Disposal waits for the barrier to let go.
 */
export async function serveEngines(shared: string): Promise<AsyncDisposable> {
  await using cleanUp = new AsyncDisposableStack();
  const launch = localEngines(shared);
  const unclaimed = [await launch()];
  cleanUp.defer(() => void unclaimed.pop()?.destroy());

  const folder = cleanUp.use(await open(shared));
  await rm(socketIn(folder), { force: true });
  const serve = async (socket: Socket): Promise<void> => relay(socket, unclaimed.pop() ?? (await launch()));
  const server = createServer((socket) =>
    serve(socket.on('error', () => {})).catch((error) => socket.end(`${error}\n`)),
  );
  await once(cleanUp.use(server).listen(socketIn(folder)), 'listening');
  return cleanUp.move();
}

/** The barrier's side. It waits for the other container, which may start later. */
export function sidecarEngines(shared: string): EngineHost {
  return async () => {
    await using folder = await open(shared);
    for (;;) {
      const socket = connect(socketIn(folder)).on('error', () => {});
      try {
        await once(socket, 'connect');
        return socket;
      } catch {
        await sleep(RETRY_MS);
      }
    }
  };
}
