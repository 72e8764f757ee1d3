import type { ApiContext } from '../api/context.ts';
import { engineVersion } from '../engine-image/freeciv/process.ts';
import { createLogger } from '../lib/log.ts';
import { loadKeys } from '../lib/tokens/keys.ts';
import { LocalRuntime, type LocalRuntimeOptions } from '../local/runtime.ts';
import { type ServeOptions, serveApi } from './serve-api.ts';

export type LocalServerOptions = Omit<LocalRuntimeOptions & ServeOptions, 'keys' | 'log' | 'runtime'>;

export interface LocalServer {
  url: string;
  context: ApiContext;
  runtime: LocalRuntime;
  /** Leaves no process behind. */
  close(): Promise<void>;
}

/** The API on this machine's runtime. */
export async function startLocalServer({
  keeper,
  render,
  reuseBarriers,
  ...options
}: LocalServerOptions): Promise<LocalServer> {
  const { dataDirectory } = options;
  const engine = await engineVersion();
  const shared = { dataDirectory, keys: await loadKeys(dataDirectory), log: createLogger('api') };
  const runtime = new LocalRuntime({ ...shared, keeper, render, reuseBarriers });
  const api = await serveApi({ ...options, ...shared, runtime, engine }).catch(async (error) => {
    await runtime.close();
    throw error;
  });
  return {
    url: api.url,
    context: api.context,
    runtime,
    async close(): Promise<void> {
      await runtime.close();
      await api.close(100);
    },
  };
}
