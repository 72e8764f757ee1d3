import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout } from 'node:timers/promises';
import { type EngineHost, localEngines, removeHome } from './process.ts';

const socketIn = (shared: string): string => join(shared, 'engine.sock');

/**
 * The engine container's one job. Containers restart independently, and a barrier can replay only into a
 * fresh engine, so each connection gets an engine of its own that lives as long as the connection does.
 */
export async function serveEngines(shared: string): Promise<Server> {
  const engines = localEngines(shared);
  const serve = async (socket: Socket): Promise<void> => {
    const [request] = await once(socket, 'data');
    const { home, fromSave } = JSON.parse(String(request));
    const terminal = await engines.launch(home, { fromSave });
    socket.on('close', () => terminal.destroy());
    if (socket.destroyed) terminal.destroy();
    await Promise.allSettled([pipeline(socket, terminal), pipeline(terminal, socket)]);
    removeHome(home);
  };
  await rm(socketIn(shared), { force: true });
  const server = createServer((socket) =>
    serve(socket.on('error', () => {})).catch((error) => socket.end(`${error}\n`)),
  );
  await once(server.listen(socketIn(shared)), 'listening');
  return server;
}

/** The barrier's side of `serveEngines`. It waits for the other container, which may start later. */
export function sidecarEngines(shared: string): EngineHost {
  return {
    makeHome: localEngines(shared).makeHome,
    async launch(home, { fromSave }) {
      for (;;) {
        const socket = connect(socketIn(shared));
        try {
          await once(socket, 'connect');
          socket.write(JSON.stringify({ home, fromSave }));
          return socket;
        } catch {
          await setTimeout(25);
        }
      }
    },
  };
}
