import { readFile } from 'node:fs/promises';
import { Router } from '@koa/router';
import { packagePath } from '../../lib/package.ts';

const MARKDOWN = 'text/markdown; charset=utf-8';

/** Each is made on first request, so that starting a server does not wait for it. */
const DOCUMENTS: Record<string, { type: string; make(): Promise<string> }> = {
  '/bench/help/agent': {
    type: MARKDOWN,
    make: async () => (await import('../../seat/manual/index.ts')).agentManual(),
  },
  '/bench/help/harness': { type: MARKDOWN, make: () => readFile(packagePath('docs/harness.md'), 'utf8') },
  '/openapi.json': { type: 'json', make: async () => JSON.stringify((await import('./openapi.ts')).openApiDocument()) },
};

export function helpRoutes(): Router {
  const router = new Router();
  for (const [path, { type, make }] of Object.entries(DOCUMENTS)) {
    let text: string | undefined;
    router.get(path, async (ctx) => {
      text ??= await make();
      ctx.type = type;
      ctx.body = text;
    });
  }
  return router;
}
