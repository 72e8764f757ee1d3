import { type Address, type Listening, listen } from '../lib/http-server.ts';
import { paint } from '../render/lazy-painter.ts';
import { createApi } from './app.ts';
import { type ApiParts, configureApi } from './configure.ts';

export type ServeOptions = Omit<ApiParts, 'paint' | 'closing'> & Address;

/** Serves the API on any runtime, configured from the environment. */
export async function serveApi({ host, port, ...parts }: ServeOptions): Promise<Listening> {
  const closing = new AbortController();
  const context = await configureApi({ ...parts, paint, closing: closing.signal });
  const server = await listen(createApi(context).callback(), { host, port });
  return { ...server, close: (graceMs) => server.close(graceMs).finally(() => closing.abort()) };
}
