import Router, { type RouterContext } from '@koa/router';
import * as z from 'zod';
import { isolationOf, playerGroup } from '../../experiments/credential.ts';
import { type HeartbeatAnswer, heartbeatSchema } from '../../experiments/heartbeat.ts';
import type { ServiceRegistry } from '../../experiments/registry.ts';
import { jsonBody } from '../../lib/json-body.ts';
import { Refusal } from '../../lib/refusal.ts';
import { parseOrRefuse } from '../../lib/validation.ts';
import { checkPlayerRecord } from '../../seat/report.ts';
import { mintMatchToken } from '../../seat/token.ts';
import type { ApiContext } from '../context.ts';
import { whileConnected } from '../matches.ts';

const SERVICE = '/bench/players/:player/services/:id';
const addressSchema = z.object({ player: z.string(), id: z.uuid('a service id is a UUID') });

/** Where player services announce themselves, and are given their roles. */
export function serviceRoutes(context: ApiContext): Router {
  const router = new Router();
  let connected: Promise<ServiceRegistry> | undefined;

  function registry(): Promise<ServiceRegistry> {
    const { redisUrl } = context;
    if (!redisUrl) throw new Refusal(501, 'this server runs no experiments; use the address that "meerkat run" prints');
    connected ??= import('../../experiments/registry.ts').then(({ ServiceRegistry }) => new ServiceRegistry(redisUrl));
    return connected;
  }

  async function identify(ctx: RouterContext): Promise<z.output<typeof addressSchema> & { groups: readonly string[] }> {
    const { groups } = await context.requireGroup(ctx, playerGroup(ctx.params.player ?? ''));
    return { ...parseOrRefuse(addressSchema, ctx.params, 'the address'), groups };
  }

  router.put(SERVICE, async (ctx) => {
    const { player, id, groups } = await identify(ctx);

    const heartbeat = parseOrRefuse(heartbeatSchema, await jsonBody(ctx), 'the heartbeat');
    if (heartbeat.player.name !== player)
      throw new Refusal(403, `this address is for ${player} alone; player.name must be that`);
    checkPlayerRecord(heartbeat.player);
    const instruction = await (await registry()).beat(id, heartbeat, isolationOf(groups), whileConnected(ctx));
    // A token is made for what the matcher assigned, and never for what a service says that it plays.
    const answer: HeartbeatAnswer = {};
    if (instruction?.kind === 'stop') answer.stop = instruction.post;
    if (instruction?.kind === 'play') {
      const { post, barrierUrl } = instruction;
      answer.play = { post, barrierUrl, token: await mintMatchToken(context.keys.match, post) };
    }
    ctx.set('Cache-Control', 'no-store');
    ctx.body = answer;
  });

  router.delete(SERVICE, async (ctx) => {
    const { player, id } = await identify(ctx);
    await (await registry()).leave(id, player);
    ctx.body = {};
  });

  router.get('/bench/players', async (ctx) => {
    await context.requireHarness(ctx);
    const services = await (await registry()).services();
    ctx.body = services.map(({ player: { name, fingerprint }, isolation, post }) => ({
      name,
      fingerprint,
      isolation,
      post,
    }));
  });

  return router;
}
