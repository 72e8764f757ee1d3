import { readFileSync } from 'node:fs';
import type { IncomingMessage, OutgoingHttpHeaders } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type * as z from 'zod';
import { limitConnecting } from '../core/connect-limit.ts';
import { LIMITS } from '../core/limits.ts';
import { Refusal } from '../core/refusal.ts';
import type { RoleInfo, SEAT_ENDPOINTS } from '../core/seat/endpoints.ts';
import type { CityDetail, MapWindow, Path, Rules } from '../core/seat/lookups.ts';
import type { Move, MoveAnswer } from '../core/seat/move.ts';
import type { Observation } from '../core/seat/observation.ts';
import type { Report } from '../core/seat/report.ts';
import type { TeamChannel } from '../core/seat/team.ts';

/** Long enough for a match pod to be placed on another node and replay its journal. */
const PATIENCE_SECONDS = 3600;
const LONGEST_PAUSE_MS = 2000;
const QUIET_ATTEMPTS = 7;
/** A connection silent for longer than the longest `wait` is dead. */
const SILENCE_MS = (LIMITS.waitSeconds + 30) * 1000;

const TRANSIENT_STATUSES = new Set([429, 502, 503, 504]);
const TRANSIENT_CODES = /^E(CONN|HOST|NET|PIPE|TIMEDOUT|NOTFOUND|AI_AGAIN|ADDRNOTAVAIL)/;

type Lookup = 'observe' | 'map' | 'city' | 'path' | 'rules';
export type Query<Name extends Lookup | 'readMessages'> = Partial<
  Omit<z.output<(typeof SEAT_ENDPOINTS)[Name]['query']>, 'format'>
>;

export interface SeatClientOptions {
  /** The API or a barrier, with or without `/bench/matches/{id}`. */
  url: string;
  token: string;
  /** How long one call is retried. */
  patienceSeconds?: number;
  /** Ends every call, and every pause between attempts. */
  signal?: AbortSignal;
  /** Told once about a call that has been failing for some seconds. */
  onTrouble?: (message: string) => void;
}

/** The seat belongs to the engine's AI (409) or its match was deleted (410). No later call will succeed. */
export class SeatOver extends Refusal {}

/** The game moved on between reading and answering; the next read shows where to. */
export function unlessOvertaken(error: unknown): void {
  if (!(error instanceof Refusal && error.status === 412)) throw error;
}

/**
 * One role's calls to the seat plane. What is transient is retried, and a retried move or message applies once.
 * Any other refusal is thrown as a Refusal with the server's status and words.
 */
export class SeatClient {
  readonly #base: URL;
  readonly #options: SeatClientOptions;

  constructor(options: SeatClientOptions) {
    const base = URL.parse(`${options.url.trim().replace(/\/+$/, '')}/`);
    if (base?.protocol !== 'http:' && base?.protocol !== 'https:') {
      throw new Error("MEERKAT_URL is not an http or https URL; set it to the API's, such as http://127.0.0.1:8080");
    }
    if (!/^[!-~]+$/.test(options.token)) {
      throw new Error("the seat token is empty or is not one word; give the seat's token alone, without Bearer");
    }
    this.#base = base;
    this.#options = options;
  }

  /** From MEERKAT_URL, and MEERKAT_TOKEN or MEERKAT_TOKEN_FILE. */
  static fromEnv(env: NodeJS.ProcessEnv = process.env, more: Partial<SeatClientOptions> = {}): SeatClient {
    if (!env.MEERKAT_URL) throw new Error("MEERKAT_URL is not set; set it to the API's URL");
    return new SeatClient({ url: env.MEERKAT_URL, token: tokenFrom(env).trim(), ...more });
  }

  /** The same role, with calls that the signal can end. */
  withSignal(signal: AbortSignal): SeatClient {
    return new SeatClient({ ...this.#options, signal });
  }

  observe(query: Query<'observe'> = {}): Promise<Observation> {
    return this.#json('observe', query);
  }

  map(query: Query<'map'>): Promise<MapWindow> {
    return this.#json('map', query);
  }

  city(query: Query<'city'>): Promise<CityDetail> {
    return this.#json('city', query);
  }

  path(query: Query<'path'>): Promise<Path> {
    return this.#json('path', query);
  }

  rules(query: Query<'rules'> = {}): Promise<Rules> {
    return this.#json('rules', query);
  }

  /** The observation or a lookup in its compact form for a prompt. */
  async text<Name extends Lookup>(name: Name, query: Query<Name> = {}): Promise<string> {
    return (await this.#call(name, { ...query, format: 'text' })).toString();
  }

  /** The fogged map. */
  png(query: Query<'observe'> = {}): Promise<Buffer> {
    return this.#call('observe', { ...query, format: 'png' });
  }

  move(move: Move): Promise<MoveAnswer> {
    return this.#json('move', {}, move);
  }

  readMessages(query: Query<'readMessages'> = {}): Promise<TeamChannel> {
    return this.#json('messages', query);
  }

  sendMessage(text: string): Promise<TeamChannel> {
    return this.#json('messages', {}, { text });
  }

  role(): Promise<RoleInfo> {
    return this.#json('role', {});
  }

  async report(report: Report): Promise<void> {
    await this.#call('report', {}, report);
  }

  /** The text with the token blanked, for whatever is about to be shown or stored. */
  redact(text: string): string {
    return text.replaceAll(this.#options.token, '[token]');
  }

  async #json<Answer>(path: string, query: object, body?: object): Promise<Answer> {
    const answer = parseJson((await this.#call(path, query, body)).toString());
    if (!answer) throw new Error(`${this.#base.origin} did not answer in JSON; check that MEERKAT_URL is meerkat's`);
    return answer as Answer;
  }

  async #call(path: string, query: object, body?: object): Promise<Buffer> {
    const { token, signal, onTrouble, patienceSeconds = PATIENCE_SECONDS } = this.#options;
    const url = new URL(path, this.#base);
    for (const [name, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(name, value);
    const headers = {
      authorization: `Bearer ${token}`,
      ...(body && { 'content-type': 'application/json', 'idempotency-key': newKey() }),
    };

    let failingSince: number | undefined;
    for (let attempt = 1; ; attempt++) {
      let failure: Error;
      try {
        const { response, bytes } = await exchange(url, headers, body && JSON.stringify(body), signal);
        if (response.statusCode === 200) return bytes;
        throw refusalOf(response, this.redact(bytes.toString()));
      } catch (error) {
        if (!isTransient(error)) throw error;
        failure = error;
      }
      failingSince ??= performance.now();
      const trouble = `${url.origin} is not serving ${path} (${failure.message || (failure as NodeJS.ErrnoException).code})`;
      if (performance.now() - failingSince >= patienceSeconds * 1000) {
        throw new Error(`${trouble} after ${patienceSeconds} s of trying; check MEERKAT_URL and the server`);
      }
      if (attempt === QUIET_ATTEMPTS) onTrouble?.(`${trouble}; trying again for up to ${patienceSeconds} s`);
      const askedSeconds = failure instanceof Refusal ? (failure.retryAfterSeconds ?? 0) : 0;
      const backoffMs = Math.min(25 * 2 ** attempt, LONGEST_PAUSE_MS) * (0.5 + Math.random() / 2);
      await sleep(Math.max(Math.min(askedSeconds, patienceSeconds) * 1000, backoffMs), undefined, { signal });
    }
  }
}

function tokenFrom({ MEERKAT_TOKEN, MEERKAT_TOKEN_FILE }: NodeJS.ProcessEnv): string {
  if (MEERKAT_TOKEN && MEERKAT_TOKEN_FILE) {
    throw new Error('MEERKAT_TOKEN and MEERKAT_TOKEN_FILE are both set; unset one');
  }
  if (MEERKAT_TOKEN) return MEERKAT_TOKEN;
  if (!MEERKAT_TOKEN_FILE) throw new Error("no seat token; set MEERKAT_TOKEN or MEERKAT_TOKEN_FILE to the seat's");
  try {
    return readFileSync(MEERKAT_TOKEN_FILE, 'utf8');
  } catch (error) {
    // The system's message repeats the path, which may be a token put in the wrong variable.
    const { code } = error as NodeJS.ErrnoException;
    throw new Error(`cannot read MEERKAT_TOKEN_FILE (${code}); set it to the path of a file holding the seat's token`);
  }
}

/** A key only has to differ from the seat's others, which is not worth loading node:crypto for. */
const newKey = (): string => `${Date.now()}-${Math.random()}`;

function exchange(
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

function refusalOf({ statusCode = 0, statusMessage, headers }: IncomingMessage, body: string): Refusal {
  // A proxy in front of the API answers in its own words.
  const { error = `HTTP ${statusCode} ${statusMessage}`, ...fields } = parseJson(body) ?? {};
  if (statusCode === 409 || statusCode === 410) return new SeatOver(statusCode, String(error), { fields });
  return new Refusal(statusCode, String(error), { fields, retryAfterSeconds: Number(headers['retry-after']) || 0 });
}

function isTransient(error: unknown): error is Error {
  if (error instanceof Refusal) return TRANSIENT_STATUSES.has(error.status);
  return TRANSIENT_CODES.test((error as NodeJS.ErrnoException).code ?? '');
}

function parseJson(text: string): Record<string, unknown> | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
