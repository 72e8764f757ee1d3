import type { CALL_FAILURES } from '../../../seat/report.ts';
import type { Endpoint } from './endpoint.ts';

export type FailureKind = (typeof CALL_FAILURES)[number];

/**
 * Why a provider gave no answer.
 * - `busy`: a rate limit or a server error.
 * - `denied`: the key, the credit or the model's name.
 * - `rejected`: something in this request.
 */
export type OutageCause = 'busy' | 'hang' | 'unreachable' | 'denied' | 'rejected';

export class CallFailure extends Error {
  readonly kind: FailureKind;

  constructor(kind: FailureKind, message: string) {
    super(message);
    this.kind = kind;
  }
}

export class Outage extends CallFailure {
  readonly why: OutageCause;
  readonly retryAfterMs: number;

  constructor(why: OutageCause, message: string, retryAfterMs = 0) {
    super('outage', message);
    this.why = why;
    this.retryAfterMs = retryAfterMs;
  }
}

// No status or code is common to the providers for these, so their words decide.
const OVERFLOW =
  /context[ _](length|window|size|limit)|prompt is too long|maximum (number of tokens|model length)|request_too_large/i;
const MODERATION = /content[ _](filter|policy|management)|moderation|flagged/i;
const DENIED = /API key not valid|API_KEY_INVALID|not a valid model|credit balance|insufficient_quota/i;

type Headers = Record<string, string | string[] | undefined>;

function retryAfterMs(headers: Headers, body: string): number {
  const asked = String(headers['retry-after']);
  const waits = [
    Number(headers['retry-after-ms']),
    Number.isNaN(Number(asked)) ? Date.parse(asked) - Date.now() : Number(asked) * 1000,
    // Google says it in the body.
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1]) * 1000,
  ];
  return waits.find((wait) => wait > 0) ?? 0;
}

interface ErrorBody {
  error?: { code?: unknown; message?: unknown };
  choices?: { finish_reason?: unknown; error?: ErrorBody['error'] }[];
}

function errorIn(body: string): ErrorBody['error'] {
  try {
    const { error, choices: [choice] = [] }: ErrorBody = JSON.parse(body);
    return error ?? choice?.error ?? (choice?.finish_reason === 'error' ? {} : undefined);
  } catch {
    return {};
  }
}

/** The failure that an HTTP answer holds, if any. OpenRouter sends some with status 200. */
export function failureOf(httpStatus: number, headers: Headers, body: string): CallFailure | undefined {
  const error = errorIn(body);
  if (httpStatus === 200 && !error) return undefined;
  const status = httpStatus === 200 ? Number(error?.code) || 502 : httpStatus;
  const message = `HTTP ${status}: ${String(error?.message ?? body)
    .replace(/\s+/g, ' ')
    .slice(0, 500)}`;
  // A 200 that broke off holds the model's words, which say nothing about the failure.
  const words = httpStatus === 200 ? JSON.stringify(error) : body;

  if (status !== 429 && (status === 413 || OVERFLOW.test(words))) return new CallFailure('contextOverflow', message);
  if ((status === 400 || status === 403) && MODERATION.test(words)) return new CallFailure('refusal', message);
  if ((status >= 401 && status <= 404) || DENIED.test(words)) return new Outage('denied', message);
  const isBusy = status >= 500 || [408, 409, 429].includes(status);
  return new Outage(isBusy ? 'busy' : 'rejected', message, retryAfterMs(headers, body));
}

export function turnedAway({ baseUrl, keyEnv }: Endpoint, { message }: CallFailure): string {
  return `${baseUrl} turned the call away (${message}); check the model's name, the key in ${keyEnv} and its credit`;
}
