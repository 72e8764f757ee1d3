import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';

/**
 * Takes the sole right, among this machine's processes, to work on a path. Gives the function that releases it, or
 * undefined if it is taken. An abstract socket is freed when its holder dies, so no claim is ever stale.
 */
export async function claim(realPath: string): Promise<(() => void) | undefined> {
  const name = createHash('sha256').update(realPath).digest('hex');
  const server = createServer((socket) => socket.destroy()).unref();
  try {
    await once(server.listen(`\0meerkat-${name}`), 'listening');
    return () => server.close();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return undefined;
    throw error;
  }
}
