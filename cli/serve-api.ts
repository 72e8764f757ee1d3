import { createApi } from '../api/app.ts';
import { type ApiParts, configureApi } from '../api/configure.ts';
import type { ApiContext } from '../api/context.ts';
import { type Listening, listen } from '../core/http-server.ts';
import { paint } from '../engine-image/render/lazy-painter.ts';

export interface ServeOptions extends Omit<ApiParts, 'paint'> {
  host: string;
  port: number;
}

/** Serves the API on any runtime, configured from the environment. */
export async function serveApi({ host, port, ...parts }: ServeOptions): Promise<Listening & { context: ApiContext }> {
  const context = await configureApi({ ...parts, paint });
  return { context, ...(await listen(createApi(context).callback(), { host, port })) };
}
