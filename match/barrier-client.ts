import type { KeyObject } from 'node:crypto';
import { type Call, callJson } from '../lib/http-client.ts';
import { Refusal } from '../lib/refusal.ts';
import type { Role } from '../seat/seats.ts';
import { mintMatchToken } from '../seat/token.ts';
import type { Scoreboard } from './scoreboard.ts';

const ANSWER_SECONDS = 5;
export const HEARTBEAT_MS = 1000;

/** For any call that needs a barrier while none answers. */
export const barrierDown = (): Refusal =>
  new Refusal(503, 'the match is starting or recovering, and no deadline runs meanwhile; try again', {
    retryAfterSeconds: 1,
  });

async function callBarrier(url: string, options: Call): Promise<Scoreboard> {
  try {
    return await callJson(url, options);
  } catch (error) {
    throw error instanceof Refusal ? error : barrierDown();
  }
}

export interface BarrierAddress {
  id: string;
  barrierUrl: string | undefined;
}

export interface StatusQuery {
  /** The answer comes once this holds, or after `wait` seconds. */
  until?: 'started' | 'done';
  wait?: number;
  signal?: AbortSignal;
}

/** The barrier's own scoreboard; undefined when it is down. */
export async function askBarrier(
  { id, barrierUrl }: BarrierAddress,
  { until, wait = 0, signal }: StatusQuery = {},
): Promise<Scoreboard | undefined> {
  if (!barrierUrl) return undefined;
  const query = until ? `?until=${until}&wait=${wait}` : '';
  const options = { timeout: (wait + ANSWER_SECONDS) * 1000, signal };
  const scoreboard = await callBarrier(`${barrierUrl}/status${query}`, options).catch(() => undefined);
  // A dead barrier's address may have passed to another match's.
  return scoreboard?.match === id ? scoreboard : undefined;
}

async function control(
  match: BarrierAddress,
  key: KeyObject,
  method: string,
  path: string,
  body: object,
): Promise<void> {
  if (!match.barrierUrl) throw barrierDown();
  const token = await mintMatchToken(key, { match: match.id, role: 'control' });
  await callBarrier(`${match.barrierUrl}/control/${path}`, { method, token, body, timeout: ANSWER_SECONDS * 1000 });
}

export function pauseBarrier(match: BarrierAddress, matchKey: KeyObject, paused: boolean): Promise<void> {
  return control(match, matchKey, 'PUT', 'pause', { paused });
}

/** Tells the barrier that the API is up. Without this word, the clocks of seats that play through the API stand still. */
export function sendHeartbeat(match: BarrierAddress, matchKey: KeyObject): Promise<void> {
  return control(match, matchKey, 'POST', 'heartbeat', {});
}

/** For a seat whose drivers are pods: lets a deadline that has passed take effect, or begins it again. */
export function settleDeadline(
  match: BarrierAddress,
  matchKey: KeyObject,
  decision: { seat: number; action: 'expire' | 'restart' },
): Promise<void> {
  return control(match, matchKey, 'POST', 'deadline', decision);
}

/** Hands a seat to the engine's AI, as a DNF that is not held against its player. */
export function withdrawSeat(match: BarrierAddress, matchKey: KeyObject, seat: number): Promise<void> {
  return control(match, matchKey, 'POST', 'withdraw', { seat });
}

/** Voids the role's tokens of lower generations. */
export function handOver(
  match: BarrierAddress,
  matchKey: KeyObject,
  handover: { seat: number; role: Role; generation: number },
): Promise<void> {
  return control(match, matchKey, 'POST', 'handover', handover);
}
