import type { Middleware } from 'koa';
import { Refusal } from '../../lib/refusal.ts';
import { sendPage } from '../../pages/layout.tsx';
import { refusalPage } from '../../pages/refusal.tsx';

/** A browser gets a refusal as a page; any other caller gets the usual JSON. */
export const refusalsAsPages: Middleware = async (ctx, next) => {
  try {
    await next();
  } catch (error) {
    if (!(error instanceof Refusal) || ctx.accepts('json', 'html') !== 'html') throw error;
    ctx.status = error.status;
    sendPage(ctx, refusalPage(error));
  }
};
