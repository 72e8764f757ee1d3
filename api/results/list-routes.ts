import { Router } from '@koa/router';
import * as z from 'zod';
import { Refusal } from '../../lib/refusal.ts';
import { parseOrRefuse } from '../../lib/validation.ts';
import { liveMatches } from '../../match/runtime.ts';
import { experimentsIn, type Indexed } from '../../match/store.ts';
import { ASSET_FOLDER, ASSETS } from '../../pages/assets.ts';
import { sendPage } from '../../pages/layout.tsx';
import { type ListQuery, listPage, MATCH_STATES } from '../../pages/list.tsx';
import { holdsEveryWord } from '../../pages/search.ts';
import type { PublicFacts } from '../../pages/summary.ts';
import type { ApiContext } from '../context.ts';
import { sendFile } from './files.ts';
import { refusalsAsPages } from './refusal-pages.ts';
import { summariseAll } from './summary.ts';

const PAGE_SIZE = 25;

const listQuerySchema = z.object({
  page: z.coerce.number().int().min(1).default(1),
  q: z.string().max(200).optional(),
  experiment: z.string().max(253).optional(),
  state: z.enum(['', ...MATCH_STATES]).optional(),
});

type Stored = readonly Indexed<PublicFacts>[];

async function search({ runtime }: ApiContext, stored: Stored, { q, experiment, state }: ListQuery): Promise<Stored> {
  if (!q && !experiment && !state) return stored;
  const live = new Set((await liveMatches(runtime)).map(({ id }) => id));
  return stored.filter(
    (match) =>
      (!experiment || match.experiment === experiment) &&
      (!state || live.has(match.id) === (state === 'live')) &&
      holdsEveryWord(match.words ?? '', q ?? ''),
  );
}

/** The front page, and the script and styles of all pages. */
export function listRoutes(context: ApiContext): Router {
  const router = new Router();
  // The store gives the same list until a match is added or removed.
  const experimentsOf = new WeakMap<Stored, string[]>();

  router.get('/', refusalsAsPages, async (ctx) => {
    const { page, ...query } = parseOrRefuse(listQuerySchema, ctx.query, 'the query');
    const stored = await context.store.list();
    const experiments = experimentsOf.getOrInsertComputed(stored, experimentsIn);
    const found = await search(context, stored, query);
    const pages = Math.max(1, Math.ceil(found.length / PAGE_SIZE));
    if (page > pages) throw new Refusal(404, `the list ends at page ${pages}`);
    const matches = await summariseAll(context, found.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE));
    sendPage(ctx, listPage({ matches, query, experiments, page, pages, total: found.length }));
  });

  for (const name of Object.values(ASSETS)) {
    router.get(`/assets/${name}`, (ctx) => {
      ctx.set('Cache-Control', 'no-cache');
      return sendFile(ctx, ASSET_FOLDER, name);
    });
  }
  return router;
}
