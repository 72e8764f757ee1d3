// Where a driver or a player service plays, and with which token. No message repeats a value: it may be the token.
import { readFileSync } from 'node:fs';

export function urlFrom({ MEERKAT_URL: url }: NodeJS.ProcessEnv): string {
  const advice = "set it to the API's, such as http://127.0.0.1:8080";
  if (!url) throw new Error(`MEERKAT_URL is not set; ${advice}`);
  if (/^https?:$/.test(URL.parse(url)?.protocol ?? '')) return url.trim();
  throw new Error(`MEERKAT_URL is not an http or https URL; ${advice}`);
}

function readTokenFile(path: string, kind: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new Error(`cannot read MEERKAT_TOKEN_FILE (${code}); set it to the path of a file holding the ${kind}`);
  }
}

/** `kind` is what the messages call it. */
export function tokenFrom({ MEERKAT_TOKEN: given, MEERKAT_TOKEN_FILE: file }: NodeJS.ProcessEnv, kind: string): string {
  if (given && file) throw new Error('MEERKAT_TOKEN and MEERKAT_TOKEN_FILE are both set; unset one');
  const token = (file ? readTokenFile(file, kind) : given)?.trim();
  if (!token) throw new Error(`no ${kind}; set MEERKAT_TOKEN or MEERKAT_TOKEN_FILE`);
  if (!/^[!-~]+$/.test(token)) throw new Error('the token is not one word; give it alone, without Bearer');
  return token;
}
