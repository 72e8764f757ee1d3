import type { IncomingMessage, OutgoingHttpHeaders } from 'node:http';
import { limitConnecting } from '../core/connect-limit.ts';
import { LIMITS } from '../core/limits.ts';

/** A connection silent for longer than the longest `wait` is dead. */
const SILENCE_MS = (LIMITS.waitSeconds + 30) * 1000;

/** One HTTP request and its whole answer: a POST with a body, and else a GET. */
export function exchange(
  url: URL,
  headers: OutgoingHttpHeaders,
  body: string | undefined,
  signal: AbortSignal | undefined,
): Promise<{ response: IncomingMessage; bytes: Buffer }> {
  // Both fetch and an `import` of node:http load undici, which costs as much CPU as starting Node.
  const { request } =
    url.protocol === 'https:' ? process.getBuiltinModule('node:https') : process.getBuiltinModule('node:http');
  return new Promise((resolve, reject) => {
    const sent = request(url, { method: body ? 'POST' : 'GET', headers, signal, timeout: SILENCE_MS }, (response) => {
      const chunks: Buffer[] = [];
      response.on('data', (chunk) => chunks.push(chunk));
      response.on('end', () => resolve({ response, bytes: Buffer.concat(chunks) }));
      response.on('error', reject);
    });
    limitConnecting(sent);
    sent.on('timeout', () => sent.destroy(Object.assign(new Error('no answer'), { code: 'ETIMEDOUT' })));
    sent.on('error', reject);
    sent.end(body);
  });
}
