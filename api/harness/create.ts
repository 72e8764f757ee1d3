import { hash } from 'node:crypto';
import type { Context } from 'koa';
import type * as z from 'zod';
import { Refusal } from '../../lib/refusal.ts';
import { MatchDirectory } from '../../match/directory.ts';
import type { Manifest } from '../../match/manifest.ts';
import { scenarioNamed } from '../../match/scenario-file.ts';
import { type MatchRequest, settingsOf } from '../../match/spec.ts';
import { ANCHOR, isAnchor, playerName, type Role, SEATS } from '../../seat/seats.ts';
import { mintMatchToken } from '../../seat/token.ts';
import type { ApiContext, Caller } from '../context.ts';
import type { Created, createSchema, resumeBodySchema } from './schemas.ts';

type CreateBody = z.output<typeof createSchema>;
type ResumeBody = z.output<typeof resumeBodySchema>;

/** Where a list is given, the seats past its end are anchors, or play solo. They do not follow the source. */
function seatsOf({ challengers, protocols }: CreateBody | ResumeBody, source?: Manifest): MatchRequest['seats'] {
  return SEATS.map((seat) => {
    const challenger = (challengers ? challengers[seat] : source?.seats[seat]?.challenger) ?? ANCHOR;
    if (isAnchor(challenger) && protocols?.[seat]) {
      throw new Refusal(400, `protocols.${seat} is for a seat that the engine plays; name a challenger or send null`);
    }
    return { challenger, protocols: protocols && (protocols[seat] ?? {}) };
  });
}

export function requestToCreate({ scenarios }: ApiContext, body: CreateBody): MatchRequest {
  return {
    ...settingsOf(body),
    scenario: scenarioNamed(scenarios, body.scenario),
    seed: body.seed,
    seats: seatsOf(body),
  };
}

export function requestToResume(source: Manifest, body: ResumeBody): MatchRequest {
  return { ...settingsOf(body), resume: { match: source.id, turn: body.turn }, seats: seatsOf(body, source) };
}

/** Bound to the caller and the request, so that a reused key never hands out the tokens of another match. */
function idempotencyKey(ctx: Context, caller: Caller, request: MatchRequest): string | undefined {
  const key = ctx.get('idempotency-key');
  return key ? hash('sha256', JSON.stringify([caller.name, key, request])) : undefined;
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
export async function startMatch(
  context: ApiContext,
  ctx: Context,
  caller: Caller,
  request: MatchRequest,
): Promise<void> {
  const key = idempotencyKey(ctx, caller, request);
  const { id } = await context.runtime.create(request, key);
  context.log.info({ match: id, caller: caller.name }, 'match created');
  // The caller has hung up and cannot ask again, so nobody will ever hold this match's tokens.
  if (!key && !ctx.writable) return context.runtime.stop(id);
  const manifest = await MatchDirectory.of(context.dataDirectory, id).manifest();
  if (!manifest) throw new Error(`match ${id} started, but its manifest is not in ${context.dataDirectory}`);
  ctx.set('Cache-Control', 'no-store');
  ctx.body = await describeCreated(context, manifest);
}
