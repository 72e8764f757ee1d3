import { readFile } from 'node:fs/promises';
import { ifPresent } from '../../lib/files.ts';
import type { Logger } from '../../lib/log.ts';
import { parseRevocations } from '../../lib/tokens/revocations.ts';

const URL_REFRESH_MS = 5000;

/** The ids of revoked tokens, as of now. */
export type RevocationList = () => Promise<ReadonlySet<string>>;

/** The built-in issuer's list, which does not exist until a token is revoked. */
export function ownRevocations(path: string): RevocationList {
  return async () => parseRevocations((await ifPresent(readFile(path, 'utf8'))) ?? '');
}

async function download(url: string): Promise<string> {
  const response = await fetch(url, { signal: AbortSignal.timeout(3000) });
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response.text();
}

/** Fails unless the list can be read now. Later, while it cannot be, the last one read stands. */
export async function configuredRevocations(source: string, log: Logger): Promise<RevocationList> {
  const remote = /^https?:\/\//i.test(source);
  const read = async (): Promise<Set<string>> =>
    parseRevocations(await (remote ? download(source) : readFile(source, 'utf8')));

  let known = await read().catch((error: Error) => {
    throw new Error(`the revocation list in MEERKAT_REVOCATIONS cannot be read: ${error.message}`);
  });
  const reread = async (): Promise<Set<string>> => {
    try {
      known = await read();
    } catch (error) {
      log.error({ err: error }, 'the revocation list cannot be read; using the last one');
    }
    return known;
  };
  if (!remote) return reread;
  setInterval(reread, URL_REFRESH_MS).unref();
  return async () => known;
}
