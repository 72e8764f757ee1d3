import { createPublicKey } from 'node:crypto';
import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { isSignedBy, readHarnessToken } from './harness-token.ts';
import { storedKey } from './keys.ts';

/** The list that `meerkat token revoke` writes. */
export const revocationsPath = (dataDirectory: string): string => join(dataDirectory, 'revoked-tokens');

/** Gives the name of the token's holder. */
export async function revoke(dataDirectory: string, token: string): Promise<string> {
  const claims = readHarnessToken(token);
  if (!claims) throw new Error('that is not a harness token; give the whole of it, from "gsvc1." on');
  // Revoking in the wrong directory would look like success and leave the token valid.
  const issuer = await storedKey(dataDirectory, 'issuer');
  if (!issuer || !(await isSignedBy(token, createPublicKey(issuer)))) {
    throw new Error(
      `this token was not issued from ${dataDirectory}; give the server's --data, or list it in MEERKAT_REVOCATIONS`,
    );
  }
  await appendFile(revocationsPath(dataDirectory), `\n${claims.jti}`, { flush: true });
  return claims.sub;
}

/** A JSON array, or one entry a line with `#` comments. An entry is a token's `jti`, or the whole token. */
export function parseRevocations(list: string): Set<string> {
  const text = list.trim();
  // A sign-in page or another JSON shape, read as lines, would revoke nothing without a word.
  if (/^[<{]|\0/.test(text)) throw new Error('expected UTF-8 text with one token id a line, or a JSON array of ids');
  const entries = text.startsWith('[')
    ? z.array(z.string()).parse(JSON.parse(text))
    : text.split(/[\r\n]/).map((line) => line.replace(/(^|\s)#.*/, '').trim());
  return new Set(entries.filter(Boolean).map((entry) => readHarnessToken(entry)?.jti ?? entry));
}
