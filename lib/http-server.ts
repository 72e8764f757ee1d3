import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { LRUCache } from 'lru-cache';

/** How long a caller may take to send. An answer may take longer. */
export const SENDER_LIMITS = { headerSeconds: 10, requestSeconds: 30, connections: 8192 } as const;

export interface Address {
  host: string;
  port: number;
}

export interface Listening {
  url: string;
  port: number;
  /** Stops listening, and gives requests in flight this long before cutting them. */
  close(graceMs?: number): Promise<void>;
}

/** At the limit, closes the connection that has been idle longest. Refusing new ones would let one caller block all. */
function limitConnections(server: Server): void {
  const open = new LRUCache<Socket, Socket>({ max: SENDER_LIMITS.connections, dispose: (socket) => socket.destroy() });
  server.on('connection', (socket) => {
    open.set(socket, socket);
    socket.on('close', () => open.delete(socket));
  });
  server.on('request', ({ socket }) => open.get(socket));
}

export async function listen(handler: RequestListener, address: Address): Promise<Listening> {
  const server = createServer(
    {
      headersTimeout: SENDER_LIMITS.headerSeconds * 1000,
      requestTimeout: SENDER_LIMITS.requestSeconds * 1000,
      connectionsCheckingInterval: 5000,
      // Longer than load balancers keep an idle connection, so that they close it first.
      keepAliveTimeout: 75_000,
    },
    handler,
  );
  limitConnections(server);
  server.listen({ ...address, backlog: 2048 });
  await once(server, 'listening').catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EADDRINUSE') throw error;
    throw new Error(`port ${address.port} is in use; stop what holds it, or choose another with --port`);
  });
  const { port, family, address: host } = server.address() as AddressInfo;
  return {
    url: `http://${family === 'IPv6' ? `[${host}]` : host}:${port}`,
    port,
    async close(graceMs = 0): Promise<void> {
      const cut = setTimeout(() => server.closeAllConnections(), graceMs);
      await once(server.close(), 'close');
      clearTimeout(cut);
    },
  };
}
