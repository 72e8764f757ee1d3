import { hash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';

/**
 * Takes the sole right, among this machine's processes, to work on a path. Disposing of the result releases it.
 * Undefined if it is taken. An abstract socket is freed when its holder dies, so no claim is ever stale.
 */
export async function claim(realPath: string): Promise<Disposable | undefined> {
  const server = createServer((socket) => socket.destroy()).unref();
  try {
    await once(server.listen(`\0meerkat-${hash('sha256', realPath)}`), 'listening');
    return { [Symbol.dispose]: () => server.close() };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return undefined;
    throw error;
  }
}
