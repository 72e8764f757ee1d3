import { createPublicKey } from 'node:crypto';
import { once } from 'node:events';
import * as z from 'zod';
import { listen } from '../../core/http-server.ts';
import { createLogger } from '../../core/log.ts';
import { matchIdSchema, matchOrderSchema } from '../../core/match/order.ts';
import { keepYoungGenerationSmall, optimiseLightly } from '../../core/v8.ts';
import { parseOrRefuse } from '../../core/validation.ts';
import { localEngines } from '../freeciv/process.ts';
import { sidecarEngines } from '../freeciv/sidecar.ts';
import { Match } from './match.ts';

const environmentSchema = z.object({
  MEERKAT_DATA: z.string(),
  MEERKAT_MATCH: matchIdSchema,
  MEERKAT_ORDER: z
    .string()
    .transform((json): unknown => JSON.parse(json))
    .pipe(matchOrderSchema),
  MEERKAT_MATCH_PUBLIC_KEY: z.string(),
});

export interface BarrierOptions {
  host: string;
  port: number;
  /** The folder in which another process serves engines. Without it, they are the barrier's own children. */
  engine?: string;
}

/** Serves one match until `stop`, even after it is done. */
export async function runBarrier({ host, port, engine }: BarrierOptions, stop: AbortSignal): Promise<void> {
  const env = parseOrRefuse(environmentSchema, process.env, 'the environment');
  const log = createLogger('barrier').child({ match: env.MEERKAT_MATCH });
  const match = new Match({
    dataDirectory: env.MEERKAT_DATA,
    id: env.MEERKAT_MATCH,
    order: env.MEERKAT_ORDER,
    engines: engine ? sidecarEngines(engine) : localEngines(),
    log,
  });
  await match.showStored();

  const serve = async (): Promise<void> => {
    // The engine takes longer to start than the web server does to load, so it goes first.
    const { barrierApp } = await import('./app.ts');
    const server = await listen(barrierApp(match, createPublicKey(env.MEERKAT_MATCH_PUBLIC_KEY), log).callback(), {
      host,
      port,
    });
    keepYoungGenerationSmall();
    optimiseLightly();
    // If the parent has gone, its channel's closing stops us.
    process.send?.({ port: server.port }, () => {});
    if (!stop.aborted) await once(stop, 'abort');
    await server.close(200);
  };
  await Promise.all([match.keep(stop), serve()]);
}
