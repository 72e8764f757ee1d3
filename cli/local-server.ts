import { type ServeOptions, serveApi } from '../api/serve.ts';
import { engineVersion } from '../engine-image/freeciv/process.ts';
import { createLogger } from '../lib/log.ts';
import { loadKeys } from '../lib/tokens/keys.ts';
import { LocalRuntime, type LocalRuntimeOptions } from '../local/runtime.ts';
import type { LocalServer } from '../local/server.ts';

type LocalServerOptions = Omit<LocalRuntimeOptions & ServeOptions, 'keys' | 'log' | 'runtime'>;

/** The API on this machine's runtime. */
export async function startLocalServer({ owner, render, ...options }: LocalServerOptions): Promise<LocalServer> {
  const { dataDirectory } = options;
  const engine = await engineVersion();
  const shared = { dataDirectory, keys: await loadKeys(dataDirectory), log: createLogger('api') };
  const runtime = new LocalRuntime({ ...shared, owner, render });
  const api = await serveApi({ ...options, ...shared, runtime, engine }).catch(async (error) => {
    await runtime.close();
    throw error;
  });
  return {
    url: api.url,
    keys: shared.keys,
    log: shared.log,
    runtime,
    async close(): Promise<void> {
      await runtime.close();
      await api.close(100);
    },
  };
}
