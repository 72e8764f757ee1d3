import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout } from 'node:timers/promises';
import { type EngineHost, inNewHome, launchEngine } from './process.ts';

const socketIn = (shared: string): string => join(shared, 'engine.sock');

/**
 * The engine container's one job. Containers restart independently, and a barrier can replay only into a
 * fresh engine, so each connection gets an engine of its own that lives as long as the connection does.
 */
export async function serveEngines(shared: string): Promise<Server> {
  const serve = async (socket: Socket): Promise<void> => {
    const [home] = await once(socket, 'data');
    const terminal = await launchEngine(String(home));
    socket.on('close', () => terminal.destroy());
    if (socket.destroyed) terminal.destroy();
    await Promise.allSettled([pipeline(socket, terminal), pipeline(terminal, socket)]);
  };
  await rm(socketIn(shared), { force: true });
  const server = createServer((socket) =>
    serve(socket.on('error', () => {})).catch((error) => socket.end(`${error}\n`)),
  );
  await once(server.listen(socketIn(shared)), 'listening');
  return server;
}

/** Waits for the other container, which may start later. */
async function askForEngine(shared: string, home: string): Promise<Socket> {
  for (;;) {
    const socket = connect(socketIn(shared)).on('error', () => {});
    try {
      await once(socket, 'connect');
      socket.write(home);
      return socket;
    } catch {
      await setTimeout(25);
    }
  }
}

/** The barrier's side of `serveEngines`. */
export function sidecarEngines(shared: string): EngineHost {
  return () => inNewHome(shared, (home) => askForEngine(shared, home));
}
