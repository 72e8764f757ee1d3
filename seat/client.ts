import type * as z from 'zod';
import { backOffMs, sleep } from '../lib/back-off.ts';
import { call, isTransient } from '../lib/http-client.ts';
import { parseJsonOrUndefined } from '../lib/json.ts';
import { Refusal } from '../lib/refusal.ts';
import type { RoleInfo } from './answers.ts';
import type { SEAT_ENDPOINTS } from './endpoints.ts';
import { tokenFrom, urlFrom } from './environment.ts';
import type { CityDetail, MapWindow, Path, Rules } from './lookups.ts';
import type { Move, MoveAnswer } from './move.ts';
import type { Observation } from './observation.ts';
import type { Report, ReportAnswer } from './report.ts';
import type { TeamChannel } from './team.ts';

/** Long enough for a match pod to be placed on another node and replay its journal. */
const PATIENCE_SECONDS = 3600;
const BACK_OFF = { firstMs: 50, longestMs: 2000 };
const QUIET_ATTEMPTS = 7;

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

/** Ignores a 412, which means that the turn changed after the caller observed; its next observation shows the new one. */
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
    this.#base = new URL(`${options.url.replace(/\/+$/, '')}/`);
    this.#options = options;
  }

  /** From MEERKAT_URL, and MEERKAT_TOKEN or MEERKAT_TOKEN_FILE. */
  static fromEnv(env: NodeJS.ProcessEnv = process.env, more: Partial<SeatClientOptions> = {}): SeatClient {
    return new SeatClient({ url: urlFrom(env), token: tokenFrom(env, 'seat token'), ...more });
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

  move(move: Move, query: { transcript?: boolean } = {}): Promise<MoveAnswer> {
    return this.#json('move', query, move);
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

  report(report: Report): Promise<ReportAnswer> {
    return this.#json('report', {}, report);
  }

  /** The text with the token blanked, for whatever is about to be shown or stored. */
  redact(text: string): string {
    return text.replaceAll(this.#options.token, '[token]');
  }

  async #json<Answer>(path: string, query: object, body?: object): Promise<Answer> {
    const answer = parseJsonOrUndefined((await this.#call(path, query, body)).toString());
    if (!answer) throw new Error(`${this.#base.origin} did not answer in JSON; check that MEERKAT_URL is meerkat's`);
    return answer as Answer;
  }

  async #call(path: string, query: object, body?: object): Promise<Buffer> {
    const { token, signal, onTrouble, patienceSeconds = PATIENCE_SECONDS } = this.#options;
    const url = new URL(path, this.#base);
    for (const [name, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(name, value);
    const headers = body && { 'idempotency-key': newKey() };

    let failingSince: number | undefined;
    for (let attempt = 1; ; attempt++) {
      let failure: Error;
      try {
        return await call(url, { token, body, headers, signal });
      } catch (error) {
        if (error instanceof Refusal && [409, 410].includes(error.status))
          throw new SeatOver(error.status, error.message, { fields: error.fields });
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
      await sleep(Math.max(Math.min(askedSeconds, patienceSeconds) * 1000, backOffMs(attempt, BACK_OFF)), signal);
    }
  }
}

/** A key only has to differ from the seat's others, which is not worth loading node:crypto for. */
const newKey = (): string => `${Date.now()}-${Math.random()}`;
