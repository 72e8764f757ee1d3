import { createHash } from 'node:crypto';
import type { Context } from 'koa';
import type * as z from 'zod';
import { Refusal } from '../../lib/refusal.ts';
import { MatchDirectory } from '../../match/directory.ts';
import type { Manifest } from '../../match/manifest.ts';
import { type MatchOrder, type MatchOrderInput, matchOrderSchema } from '../../match/order.ts';
import { scenarioNamed } from '../../match/scenario-file.ts';
import { ANCHOR, isAnchor, playerName, type Role, SEATS } from '../../seat/seats.ts';
import { mintMatchToken } from '../../seat/token.ts';
import type { ApiContext, Caller } from '../context.ts';
import type { Created, createSchema, resumeSchema } from './schemas.ts';

type CreateRequest = z.output<typeof createSchema>;
type ResumeRequest = z.output<typeof resumeSchema>;

/** What a resume leaves unsaid about a seat stays as it was in the source. */
function seatsOf(
  { challengers, protocols }: CreateRequest | ResumeRequest,
  source?: Manifest,
): MatchOrderInput['seats'] {
  return SEATS.map((seat) => {
    const before = source?.seats[seat];
    const challenger = (challengers ? challengers[seat] : before?.challenger) ?? ANCHOR;
    if (!isAnchor(challenger))
      return { challenger, protocols: (protocols ? protocols[seat] : before?.protocols) ?? {} };
    if (protocols?.[seat]) {
      throw new Refusal(400, `protocols.${seat} is for a seat that the engine plays; name a challenger or send null`);
    }
    return { challenger };
  });
}

export function orderToCreate(context: ApiContext, request: CreateRequest): MatchOrder {
  return matchOrderSchema.parse({
    scenario: scenarioNamed(context.scenarios, request.scenario),
    seats: seatsOf(request),
    seed: request.seed,
    turns: request.turns,
    turnDeadlineSeconds: request.turnDeadlineSeconds ?? context.turnDeadlineSeconds,
  });
}

export function orderToResume(source: Manifest, request: ResumeRequest): MatchOrder {
  return matchOrderSchema.parse({
    resume: { match: source.id, turn: request.turn },
    seats: seatsOf(request, source),
    turns: request.turns,
    turnDeadlineSeconds: request.turnDeadlineSeconds ?? source.turnDeadlineSeconds,
  });
}

/** Bound to the caller and the order, so that a reused key never hands out the tokens of another match. */
function idempotencyKey(ctx: Context, caller: Caller, order: MatchOrder): string | undefined {
  const key = ctx.get('idempotency-key');
  return key
    ? createHash('sha256')
        .update(JSON.stringify([caller.name, key, order]))
        .digest('hex')
    : undefined;
}

async function describeCreated({ keys }: ApiContext, manifest: Manifest): Promise<Created> {
  const { id: match, scenario, turns, resumedFrom, resumedTurn } = manifest;
  const token = (seat: number, role: Role): Promise<string> =>
    mintMatchToken(keys.match, { match, seat, role, generation: 0 });
  const seats = await Promise.all(
    manifest.seats.map(async ({ challenger, protocols }, seat) => ({
      seat,
      player: playerName(seat),
      challenger,
      token: await token(seat, 'defuser'),
      expertToken: protocols.expert && (await token(seat, 'expert')),
    })),
  );
  return { match, scenario, turn: resumedTurn ?? 1, turns, seats, resumedFrom, resumedTurn };
}

/** Starts the match and answers with its tokens. */
export async function startMatch(context: ApiContext, ctx: Context, caller: Caller, order: MatchOrder): Promise<void> {
  const key = idempotencyKey(ctx, caller, order);
  const { id } = await context.runtime.create(order, key);
  context.log.info({ match: id, caller: caller.name }, 'match created');
  // The caller has hung up and cannot ask again, so nobody will ever hold this match's tokens.
  if (!key && !ctx.writable) return context.runtime.stop(id);
  const manifest = await MatchDirectory.of(context.dataDirectory, id).manifest();
  if (!manifest) throw new Error(`match ${id} started, but its manifest is not in ${context.dataDirectory}`);
  ctx.set('Cache-Control', 'no-store');
  ctx.body = await describeCreated(context, manifest);
}
