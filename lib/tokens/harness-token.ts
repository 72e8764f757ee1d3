// gander, the service that issues harness tokens, publishes no format.
// This module holds our assumption: "gsvc1." and a compact JWS.
import { type KeyObject, randomUUID } from 'node:crypto';
import { compactVerify, decodeJwt, errors, type JWTVerifyOptions, jwtVerify, SignJWT } from 'jose';
import * as z from 'zod';

const PREFIX = 'gsvc1.';
const AUDIENCE = 'meerkat-harness';

export const HARNESS_GROUP = 'harness';

export const identitySchema = z.object({ sub: z.string().min(1), groups: z.array(z.string()), exp: z.number() });
const harnessClaimsSchema = identitySchema.extend({ jti: z.string().min(1) });
export type HarnessClaims = z.output<typeof harnessClaimsSchema>;

export async function mintHarnessToken(
  issuerKey: KeyObject,
  holder: { name: string; groups: readonly string[]; days: number },
): Promise<string> {
  const jws = await new SignJWT({ groups: holder.groups })
    .setProtectedHeader({ alg: 'EdDSA' })
    .setSubject(holder.name)
    .setAudience(AUDIENCE)
    .setJti(randomUUID())
    .setIssuedAt()
    .setExpirationTime(new Date(Date.now() + holder.days * 86_400_000))
    .sign(issuerKey);
  return PREFIX + jws;
}

/** What a harness token says of itself, unverified; undefined for any other text. */
export function readHarnessToken(token: string): HarnessClaims | undefined {
  try {
    return token.startsWith(PREFIX) ? harnessClaimsSchema.parse(decodeJwt(token.slice(PREFIX.length))) : undefined;
  } catch {
    return undefined;
  }
}

/** Why a JWT is not to be believed, or undefined when one of the keys signed it and its claims hold. */
export async function jwtFault(
  jwt: string,
  publicKeys: readonly KeyObject[],
  options: JWTVerifyOptions = {},
): Promise<string | undefined> {
  for (const key of publicKeys) {
    try {
      await jwtVerify(jwt, key, options);
      return undefined;
    } catch (error) {
      if (error instanceof errors.JWTExpired) return 'has expired';
      if (error instanceof errors.JWTClaimValidationFailed) return `has a wrong "${error.claim}" claim`;
    }
  }
  return 'is not signed by a key that this server trusts';
}

export function harnessTokenFault(token: string, publicKeys: readonly KeyObject[]): Promise<string | undefined> {
  return jwtFault(token.slice(PREFIX.length), publicKeys);
}

/** Whether or not it has expired. */
export function isSignedBy(token: string, publicKey: KeyObject): Promise<boolean> {
  return compactVerify(token.slice(PREFIX.length), publicKey).then(
    () => true,
    () => false,
  );
}
