import { createPublicKey } from 'node:crypto';
import { once } from 'node:events';
import * as z from 'zod';
import { type Address, listen } from '../../lib/http-server.ts';
import { createLogger } from '../../lib/log.ts';
import { parseOrRefuse } from '../../lib/validation.ts';
import { matchIdSchema, matchSpecSchema } from '../../match/spec.ts';
import { localEngines } from '../freeciv/process.ts';
import { sidecarEngines } from '../freeciv/sidecar.ts';
import { MatchHost } from './match.ts';

const environmentSchema = z.object({
  MEERKAT_DATA: z.string(),
  MEERKAT_MATCH: matchIdSchema,
  MEERKAT_SPEC: z
    .string()
    .transform((json): unknown => JSON.parse(json))
    .pipe(matchSpecSchema)
    .optional(),
  MEERKAT_MATCH_PUBLIC_KEY: z.string(),
  MEERKAT_POD_TIME: z.coerce.number().optional(),
});

/**
 * Serves the match in the environment until `stop`, even after it is done. `engine` is the folder in which another
 * process serves engines; without it, they are the barrier's own children.
 */
export async function runBarrier(
  { engine, ...address }: Address & { engine?: string },
  stop: AbortSignal,
): Promise<void> {
  const env = parseOrRefuse(environmentSchema, process.env, 'the environment');
  const log = createLogger('barrier').child({ match: env.MEERKAT_MATCH });
  const match = new MatchHost({
    dataDirectory: env.MEERKAT_DATA,
    id: env.MEERKAT_MATCH,
    spec: env.MEERKAT_SPEC,
    podTime: env.MEERKAT_POD_TIME,
    engines: engine ? sidecarEngines(engine) : localEngines(),
    log,
  });
  await match.showStored();
  // A parent that promised heartbeats sends them here.
  process.on('message', () => match.run?.clock.heartbeat());

  const serve = async (): Promise<void> => {
    // Loaded while the match waits for its lock and its engine.
    const { barrierApp } = await import('./app.ts');
    const server = await listen(
      barrierApp(match, createPublicKey(env.MEERKAT_MATCH_PUBLIC_KEY), log).callback(),
      address,
    );
    // If the parent has gone, its channel's closing stops us.
    process.send?.({ port: server.port }, () => {});
    if (!stop.aborted) await once(stop, 'abort');
    await server.close(200);
  };
  await Promise.all([match.keep(stop), serve()]);
}
