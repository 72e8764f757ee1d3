import { once } from 'node:events';
import { hostname } from 'node:os';
import Koa from 'koa';
import { sleep } from '../lib/back-off.ts';
import { listen } from '../lib/http-server.ts';
import { createLogger } from '../lib/log.ts';
import { METRICS_PATH, metricsEndpoint } from '../lib/metrics/endpoint.ts';
import { pruneVideos } from '../match/retention.ts';
import { loadScenarios } from '../match/scenario-file.ts';
import { type Cluster, createCaches } from './cluster.ts';
import type { ClusterConfig } from './config.ts';
import { type ControllerFactory, runController } from './controller.ts';
import { experimentController } from './experiment/controller.ts';
import { loadSecrets } from './keys.ts';
import { KubeClient } from './kube/client.ts';
import { Leadership } from './kube/leadership.ts';
import type { WorkQueue } from './kube/queue.ts';
import { matchController } from './match/controller.ts';
import { operatorMetrics } from './metrics.ts';
import { OPERATOR } from './names.ts';
import { playerController } from './player/controller.ts';
import { Renders } from './renders.ts';

const PRUNE_EVERY_MS = 6 * 3600_000;

async function keepPruning({ dataDirectory, log }: Cluster, days: number, stop: AbortSignal): Promise<void> {
  for (; !stop.aborted; await sleep(PRUNE_EVERY_MS, stop)) {
    await pruneVideos(dataDirectory, days).then(
      (pruned) => log.info(pruned, 'deleted old frames and videos'),
      (err) => log.warn({ err }, 'could not delete old frames and videos'),
    );
  }
}

export interface OperatorOptions {
  config: ClusterConfig;
  dataDirectory: string;
  port: number;
  stop: AbortSignal;
}

/** Resolves once it has been told to stop and has handed the lease on. It exits the process if it loses the lease. */
export async function runOperator({ config, dataDirectory, port, stop }: OperatorOptions): Promise<void> {
  const stopped = once(stop, 'abort');
  const log = createLogger('operator');
  const kube = new KubeClient();
  const { keys, redisPassword } = await loadSecrets(kube, config);
  const redisUrl = process.env.MEERKAT_REDIS_URL || `redis://:${redisPassword}@${config.redisHost}`;
  const caches = createCaches(kube, config);
  const scenarios = await loadScenarios();
  const cluster: Cluster = { ...caches, kube, config, dataDirectory, scenarios, keys, redisUrl, log };

  const renders = new Renders(cluster);
  const controllers: Record<string, ControllerFactory> = {
    match: (_, enqueue) => matchController(cluster, renders, enqueue),
    render: (_, enqueue) => renders.controller(enqueue),
    player: playerController,
    experiment: experimentController,
  };

  const queues = new Map<string, WorkQueue>();
  const { scrape } = metricsEndpoint(() => operatorMetrics(caches, renders, queues));
  // A standby is healthy too, or a rolling upgrade would wait for ever.
  const probes = new Koa().use(async (ctx) => {
    if (ctx.path === '/healthz') ctx.body = 'ok';
    if (ctx.path === METRICS_PATH) await scrape(ctx);
  });
  await listen(probes.callback(), { host: '0.0.0.0', port });

  const leadership = new Leadership(kube, { namespace: config.namespace, name: OPERATOR }, hostname(), log);
  async function lead(): Promise<void> {
    await leadership.acquire(() => {
      log.fatal('lost the lease; exiting, so that two operators never act at once');
      process.exit(1);
    });
    await Promise.all(Object.values(caches).map((cache) => cache.start(log)));
    log.info('leading');
    for (const [name, create] of Object.entries(controllers)) queues.set(name, runController(cluster, name, create));
    if (config.keepVideosDays !== undefined) void keepPruning(cluster, config.keepVideosDays, stop);
  }

  await Promise.race([lead(), stopped]);
  await stopped;
  await Promise.all(queues.values().map((queue) => queue.stop()));
  await leadership.release();
}
