import { createPublicKey } from 'node:crypto';
import { once } from 'node:events';
import * as z from 'zod';
import { type Address, listen } from '../../lib/http-server.ts';
import { createLogger } from '../../lib/log.ts';
import { parseOrRefuse } from '../../lib/validation.ts';
import { matchIdSchema, matchOrderSchema } from '../../match/order.ts';
import { localEngines } from '../freeciv/process.ts';
import { sidecarEngines } from '../freeciv/sidecar.ts';
import { MatchHost } from './match.ts';

const environmentSchema = z.object({
  MEERKAT_DATA: z.string(),
  MEERKAT_MATCH: matchIdSchema,
  MEERKAT_ORDER: z
    .string()
    .transform((json): unknown => JSON.parse(json))
    .pipe(matchOrderSchema),
  MEERKAT_MATCH_PUBLIC_KEY: z.string(),
});

export interface Assignment {
  /** Holds the variables above. */
  env: NodeJS.ProcessEnv;
  /** The folder in which another process serves engines. Without it, they are the barrier's own children. */
  engine?: string | undefined;
}

/** Serves one match until `stop`, even after it is done. */
async function serveMatch({ engine, ...given }: Assignment, address: Address, stop: AbortSignal): Promise<void> {
  const env = parseOrRefuse(environmentSchema, given.env, 'the environment');
  const log = createLogger('barrier').child({ match: env.MEERKAT_MATCH });
  const match = new MatchHost({
    dataDirectory: env.MEERKAT_DATA,
    id: env.MEERKAT_MATCH,
    order: env.MEERKAT_ORDER,
    engines: engine ? sidecarEngines(engine) : localEngines(),
    log,
  });
  await match.showStored();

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

/** Serves the match in the environment, and then in its place each one that the parent process sends. */
export async function runBarrier(
  { engine, ...address }: Address & { engine?: string },
  stop: AbortSignal,
): Promise<void> {
  for (let assignment: Assignment = { env: process.env, engine }; !stop.aborted; ) {
    const replaced = new AbortController();
    process.once('message', (next: Assignment) => replaced.abort(next));
    await serveMatch(assignment, address, AbortSignal.any([stop, replaced.signal]));
    assignment = replaced.signal.reason;
  }
}
