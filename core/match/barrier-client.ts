import type { KeyObject } from 'node:crypto';
import { once } from 'node:events';
import { type IncomingMessage, type RequestOptions, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { Refusal } from '../refusal.ts';
import type { Role } from '../seats.ts';
import { mintMatchToken } from '../tokens/match-token.ts';
import type { Scoreboard } from './scoreboard.ts';

const ANSWER_SECONDS = 5;

/** For any call that needs a barrier while none answers. */
export const barrierDown = (): Refusal =>
  new Refusal(503, 'the match is starting or recovering, and no deadline runs meanwhile; try again', {
    retryAfterSeconds: 1,
  });

async function call(url: string, options: RequestOptions, body?: object): Promise<unknown> {
  const sending = request(url, options).on('timeout', () => sending.destroy(barrierDown()));
  let response: IncomingMessage;
  let answer: unknown;
  try {
    [response] = await once(sending.end(body && JSON.stringify(body)), 'response');
    answer = response.statusCode === 204 ? response.resume() : await json(response);
  } catch {
    throw barrierDown();
  }
  const status = response.statusCode ?? 500;
  if (status >= 400) throw new Refusal(status, (answer as { error: string }).error);
  return answer;
}

/** With `until`, the answer comes once that holds or after `wait` seconds. Throws 503 when the barrier is down. */
export function barrierStatus(
  barrierUrl: string,
  { until, wait = 0, signal }: { until?: 'started' | 'done'; wait?: number; signal?: AbortSignal } = {},
): Promise<Scoreboard> {
  const query = until ? `?until=${until}&wait=${wait}` : '';
  const options = { timeout: (wait + ANSWER_SECONDS) * 1000, signal };
  return call(`${barrierUrl}/status${query}`, options) as Promise<Scoreboard>;
}

export interface ControlledMatch {
  id: string;
  barrierUrl: string | undefined;
}

async function control(
  match: ControlledMatch,
  key: KeyObject,
  method: string,
  path: string,
  body: object,
): Promise<void> {
  if (!match.barrierUrl) throw barrierDown();
  const token = await mintMatchToken(key, { match: match.id, role: 'control' });
  const options = { method, headers: { authorization: `Bearer ${token}` }, timeout: ANSWER_SECONDS * 1000 };
  await call(`${match.barrierUrl}/control/${path}`, options, body);
}

export function pauseBarrier(match: ControlledMatch, matchKey: KeyObject, paused: boolean): Promise<void> {
  return control(match, matchKey, 'PUT', 'pause', { paused });
}

/** Voids the role's tokens of lower generations. */
export function handOver(
  match: ControlledMatch,
  matchKey: KeyObject,
  handover: { seat: number; role: Role; generation: number },
): Promise<void> {
  return control(match, matchKey, 'POST', 'handover', handover);
}
