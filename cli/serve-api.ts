import { createApi } from '../api/app.ts';
import { type ApiParts, configureApi } from '../api/configure.ts';
import type { ApiContext } from '../api/context.ts';
import { type Listening, listen } from '../core/http-server.ts';
import type { Painter } from '../core/match/painter.ts';

export interface ServeOptions extends Omit<ApiParts, 'paint'> {
  host: string;
  port: number;
}

// Loaded on first use: the canvas is a native library that most servers never need.
const paint: Painter = async (view, options) =>
  (await import('../engine-image/render/picture.ts')).paintPng(view, options);

/** Serves the API on any runtime, configured from the environment. */
export async function serveApi({ host, port, ...parts }: ServeOptions): Promise<Listening & { context: ApiContext }> {
  const context = await configureApi({ ...parts, paint });
  return { context, ...(await listen(createApi(context).callback(), { host, port })) };
}
