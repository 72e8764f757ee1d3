// The one client for calls between meerkat's own processes. It is built on node:http, because loading fetch costs
// each of a match's processes as much CPU as starting Node does.
import { once } from 'node:events';
import type { ClientRequest, IncomingMessage, RequestOptions } from 'node:http';
import { HTTP_LIMITS } from './http-limits.ts';
import { isJsonObject, parseJsonOrUndefined } from './json.ts';
import { Refusal } from './refusal.ts';

// An `import` would read the module's WebSocket export, and so load fetch after all.
const { Agent, request } = process.getBuiltinModule('node:http');

/** A deleted pod's address answers nothing, not even with a refusal, and the kernel would keep trying for minutes. */
const CONNECT_MS = 4000;
/** A connection that is silent for longer than any request may be held is dead. */
const SILENCE_MS = (HTTP_LIMITS.waitSeconds + 15) * 1000;

const agent = new Agent({ keepAlive: true, timeout: SILENCE_MS });

/** Starts a request, which fails with ETIMEDOUT if it cannot connect or its server falls silent. */
export function startRequest(url: string | URL, options: RequestOptions): ClientRequest {
  const settings = { timeout: SILENCE_MS, ...options };
  const sending = String(url).startsWith('https:')
    ? process.getBuiltinModule('node:https').request(url, settings)
    : request(url, { agent, ...settings });
  const giveUp = (why: string): void => void sending.destroy(Object.assign(new Error(why), { code: 'ETIMEDOUT' }));
  sending.once('socket', (socket) => {
    if (!socket.connecting) return;
    const timer = setTimeout(giveUp, CONNECT_MS, 'no connection');
    for (const event of ['connect', 'close']) socket.once(event, () => clearTimeout(timer));
  });
  return sending.on('timeout', () => giveUp('no answer'));
}

export interface Call extends Pick<RequestOptions, 'method' | 'signal' | 'timeout'> {
  token?: string;
  /** Sent as JSON. */
  body?: object | undefined;
  headers?: Record<string, string> | undefined;
}

function refusalOf({ statusCode = 0, statusMessage, headers }: IncomingMessage, text: string): Refusal {
  const body = parseJsonOrUndefined(text);
  // A proxy in front of the server answers in its own words.
  const { error = `HTTP ${statusCode} ${statusMessage}`, ...fields } = isJsonObject(body) ? body : {};
  return new Refusal(statusCode, String(error), {
    fields,
    retryAfterSeconds: Number(headers['retry-after']) || undefined,
  });
}

/** The body of a successful answer. Any other answer is thrown as a Refusal, with the token blanked. */
export async function call(url: string | URL, { token, body, headers, ...options }: Call = {}): Promise<Buffer> {
  const sending = startRequest(url, {
    method: body ? 'POST' : 'GET',
    ...options,
    headers: {
      ...(token && { authorization: `Bearer ${token}` }),
      ...(body && { 'content-type': 'application/json' }),
      ...headers,
    },
  });
  // An error after the headers also ends the body, and is thrown there.
  sending.on('error', () => {});
  const [response] = (await once(sending.end(body && JSON.stringify(body)), 'response')) as [IncomingMessage];
  const bytes = Buffer.concat(await response.toArray());
  if ((response.statusCode ?? 0) < 300) return bytes;
  throw refusalOf(response, token ? String(bytes).replaceAll(token, '[token]') : String(bytes));
}

export const callJson = async <Answer>(url: string | URL, options?: Call): Promise<Answer> =>
  JSON.parse(String(await call(url, options)));

/** Whether the same call may succeed later. */
export function isTransient(error: unknown): error is Error {
  if (error instanceof Refusal) return [429, 502, 503, 504].includes(error.status);
  return /^E(CONN|HOST|NET|PIPE|TIMEDOUT|NOTFOUND|AI_AGAIN|ADDRNOTAVAIL)/.test(
    (error as NodeJS.ErrnoException).code ?? '',
  );
}
