import { statfs } from 'node:fs/promises';
import { Router } from '@koa/router';
import type { Middleware } from 'koa';
import { METRICS_PATH, metricsEndpoint } from '../lib/metrics/endpoint.ts';
import { type Family, gauge } from '../lib/metrics/family.ts';
import { VERSION } from '../lib/package.ts';
import { barrierDown } from '../match/barrier-client.ts';
import { matchCounts, rendersFailed, seatsLost } from '../match/metrics.ts';
import { liveMatches } from '../match/runtime.ts';
import type { ApiContext } from './context.ts';
import { RecentEndings } from './endings.ts';
import { forward } from './forward.ts';
import { findMatch } from './matches.ts';

async function collect({ runtime, dataDirectory, engine }: ApiContext, recent: RecentEndings): Promise<Family[]> {
  const scoreboards = (await runtime.list()).map(({ scoreboard }) => scoreboard);
  const endings = await recent.read(new Set(scoreboards.flatMap(({ done, match }) => (done ? [] : match))));
  const ended = endings.map(({ scoreboard }) => scoreboard);
  const { bavail, blocks, bsize } = await statfs(dataDirectory);
  return [
    gauge('meerkat_api_info', 'The versions of meerkat and Freeciv.', [[{ version: VERSION, engine }, 1]]),
    gauge('meerkat_volume_size_bytes', 'The size of the data volume.', [[{}, blocks * bsize]]),
    gauge('meerkat_volume_free_bytes', 'The room left on the data volume.', [[{}, bavail * bsize]]),
    ...matchCounts(scoreboards),
    gauge(
      'meerkat_match_failed',
      'Present for a match that has just Failed.',
      ended.filter(({ phase }) => phase === 'Failed').map(({ match }) => [{ match }, 1]),
    ),
    seatsLost(ended),
    rendersFailed(endings.flatMap(({ scoreboard, renderFailed }) => (renderFailed ? scoreboard.match : []))),
  ];
}

/** The API's own metrics, and a way to each barrier's. They are open, like the scoreboards that they come from. */
export function apiMetrics(context: ApiContext): { countRequests: Middleware; router: Router } {
  const recent = new RecentEndings(context);
  // Scrapes that overlap share one reading of the disk, however many a stranger sends.
  let collecting: Promise<Family[]> | undefined;
  const { countRequests, scrape } = metricsEndpoint(() => {
    collecting ??= collect(context, recent).finally(() => {
      collecting = undefined;
    });
    return collecting;
  });

  const router = new Router();
  router.get(METRICS_PATH, scrape);

  // Prometheus's HTTP service discovery. A local barrier has a new port at each start, so it is scraped through here.
  router.get(`${METRICS_PATH}/targets`, async (ctx) => {
    ctx.body = (await liveMatches(context.runtime)).map(({ id }) => ({
      targets: [ctx.host],
      labels: { instance: id, __metrics_path__: `${METRICS_PATH}/matches/${id}` },
    }));
  });

  router.get(`${METRICS_PATH}/matches/:id`, async (ctx) => {
    const { barrierUrl } = await findMatch(context, ctx.params.id);
    ctx.path = METRICS_PATH;
    if (!(barrierUrl && (await forward(ctx, barrierUrl)))) throw barrierDown();
  });

  return { countRequests, router };
}
