import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { sendHeartbeats } from '../api/heartbeats.ts';
import { serveApi } from '../api/serve.ts';
import { createLogger } from '../lib/log.ts';
import { loadKeys } from '../lib/tokens/keys.ts';
import type { OperatorOptions } from '../operator/main.ts';
import { watchedRuntime } from '../operator/watched-runtime.ts';

/** A Service goes on sending to a pod for a moment after the pod is told to stop. */
const LEAVE_SERVICE_MS = 3000;
const DRAIN_MS = 10_000;

/** One replica of the API, on Match resources. Resolves once it has been told to stop and has drained. */
export async function runApi({ config, dataDirectory, port, stop }: OperatorOptions): Promise<void> {
  const stopped = once(stop, 'abort');
  const log = createLogger('api');
  const keys = await loadKeys(dataDirectory);
  const runtime = await Promise.race([
    watchedRuntime({ config, keys, dataDirectory, log }),
    stopped.then(() => undefined),
  ]);
  if (!runtime) return;

  const server = await serveApi({ dataDirectory, runtime, keys, log, host: '0.0.0.0', port });
  void sendHeartbeats(runtime, keys.match, stop);
  log.info({ port }, 'serving');
  await stopped;
  await sleep(LEAVE_SERVICE_MS);
  await server.close(DRAIN_MS);
}
