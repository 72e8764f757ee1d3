import type { KeyObject } from 'node:crypto';
import { jwtVerify, SignJWT } from 'jose';
import { LRUCache } from 'lru-cache';
import * as z from 'zod';
import { Refusal } from '../lib/refusal.ts';
import { ROLES } from './seats.ts';

const AUDIENCE = 'meerkat-match';

const claimsSchema = z.discriminatedUnion('role', [
  /** `generation` starts at 0 and rises when a role changes hands, which voids the earlier token. */
  z.object({ match: z.string(), role: z.enum(ROLES), seat: z.int(), generation: z.int() }),
  /** The API's and the operator's own right to pause a match or hand a role over. It plays no seat. */
  z.object({ match: z.string(), role: z.literal('control') }),
]);
export type MatchClaims = z.output<typeof claimsSchema>;
export type SeatClaims = Exclude<MatchClaims, { role: 'control' }>;

/** Ed25519 is deterministic, so the same claims always give the same token and none needs storing. */
export function mintMatchToken(privateKey: KeyObject, claims: MatchClaims): Promise<string> {
  return new SignJWT(claimsSchema.parse(claims))
    .setProtectedHeader({ alg: 'EdDSA' })
    .setAudience(AUDIENCE)
    .sign(privateKey);
}

/** Takes an Authorization header; refuses with 401 unless it holds a token signed for a match. */
export type MatchTokenVerifier = (authorization: string) => Promise<MatchClaims>;

export function matchTokenVerifier(publicKey: KeyObject): MatchTokenVerifier {
  // A seat sends one token thousands of times, and a signature check costs more than most answers.
  const verified = new LRUCache<string, MatchClaims>({ max: 4096 });
  return async (authorization) => {
    const known = verified.get(authorization);
    if (known) return known;
    try {
      const token = authorization.replace(/^bearer\s+/i, '');
      const { payload } = await jwtVerify(token, publicKey, { audience: AUDIENCE, algorithms: ['EdDSA'] });
      const claims = claimsSchema.parse(payload);
      verified.set(authorization, claims);
      return claims;
    } catch {
      throw new Refusal(401, 'no valid seat token; send the one for your seat as "Authorization: Bearer <token>"');
    }
  };
}
