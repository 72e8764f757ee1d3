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

function idOnLine(line: string, index: number): string {
  const id = line.replace(/(^|\s)#.*/, '').trim();
  // A sign-in page, a table or UTF-16, taken for ids, would revoke nothing without a word.
  if (/^[\w.~:+/=@-]*$/.test(id)) return id;
  throw new Error(`line ${index + 1} is not a token id; give UTF-8 text with one id a line, or a JSON array of ids`);
}

/** A JSON array, or one entry a line with `#` comments. An entry is a token's `jti`, or the whole token. */
export function parseRevocations(list: string): Set<string> {
  const isJson = list.trim().startsWith('[');
  const entries = isJson ? z.array(z.string()).parse(JSON.parse(list.trim())) : list.split(/\r\n?|\n/).map(idOnLine);
  return new Set(entries.filter(Boolean).map((entry) => readHarnessToken(entry)?.jti ?? entry));
}
