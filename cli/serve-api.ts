import { createApi } from '../api/app.ts';
import { type ApiParts, configureApi } from '../api/configure.ts';
import type { ApiContext } from '../api/context.ts';
import { type Address, type Listening, listen } from '../core/http-server.ts';
import { paint } from '../engine-image/render/lazy-painter.ts';

export type ServeOptions = Omit<ApiParts, 'paint'> & Address;

/** Serves the API on any runtime, configured from the environment. */
export async function serveApi({ host, port, ...parts }: ServeOptions): Promise<Listening & { context: ApiContext }> {
  const context = await configureApi({ ...parts, paint });
  return { context, ...(await listen(createApi(context).callback(), { host, port })) };
}
