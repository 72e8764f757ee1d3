import { isJsonObject, parseJsonOrUndefined } from '../../../lib/json.ts';
import type { CALL_FAILURES } from '../../../seat/report.ts';
import type { Endpoint } from './endpoint.ts';
import type { Exchange } from './transport.ts';

type FailureKind = (typeof CALL_FAILURES)[number];

/**
 * Why a provider gave no answer that can be played.
 * - `busy`: a rate limit, a server error, or an answer that broke off.
 * - `denied`: the key, the credit or the model's name.
 * - `rejected`: something in this request.
 * - `cutPrompt`: the server dropped part of the prompt without saying so.
 */
type OutageCause = 'busy' | 'hang' | 'unreachable' | 'denied' | 'rejected' | 'cutPrompt';

/** The model's failure, unless it is an Outage. */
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

// Providers share no code for these, so within a status that allows them, the words decide.
const UNPARSEABLE =
  /error parsing tool call|failed to parse (input|tool call)|output that does not match the expected|tool_use_failed|json_validate_failed|output_parse_failed/i;
const OVERFLOW =
  /context[ _](length|window|size|limit)|prompt is too long|maximum (number of tokens|model length)|request_too_large/i;
const MODERATION = /content[ _](filter|policy|management)|moderation|(prompt|input) was flagged/i;
const NO_ACCESS = /API key (not valid|expired)|API_KEY_INVALID|not a valid model|credit balance|API usage limits/i;
const NO_QUOTA = /insufficient_quota|limit: 0\b(?!\.\d)/i;

function retryAfterMs(headers: Exchange['headers'], body: string): number {
  const asked = String(headers['retry-after']);
  const waits = [
    Number(headers['retry-after-ms']),
    Number.isNaN(Number(asked)) ? Date.parse(asked) - Date.now() : Number(asked) * 1000,
    // Google says it in the body.
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1]) * 1000,
  ];
  return waits.find((wait) => wait > 0) ?? 0;
}

/** An error inside a stream may have no status. Then every reading of its words is open. */
function blame(
  status: number | undefined,
  words: string,
): 'parseFailure' | 'contextOverflow' | 'refusal' | OutageCause {
  const mayBe = (...statuses: number[]): boolean => status === undefined || statuses.includes(status);
  // Ollama, llama-server and Groq answer with an error when they cannot parse what the model wrote.
  if (mayBe(400, 500) && UNPARSEABLE.test(words)) return 'parseFailure';
  if (status === 413 || (mayBe(400, 422) && OVERFLOW.test(words))) return 'contextOverflow';
  if (mayBe(400) && MODERATION.test(words)) return 'refusal';
  // OpenRouter's one 403 that is about the prompt and not the account.
  if (status === 403 && /requires moderation/i.test(words)) return 'refusal';
  if ((mayBe(400) && NO_ACCESS.test(words)) || (mayBe(429) && NO_QUOTA.test(words))) return 'denied';
  if (status === undefined || status >= 500 || mayBe(408, 409, 429)) return 'busy';
  return mayBe(401, 402, 403, 404) ? 'denied' : 'rejected';
}

/** The failure that an HTTP error stands for. With status 200, `body` is the error that came inside the answer. */
export function failureOf(httpStatus: number, headers: Exchange['headers'], body: string): CallFailure {
  const parsed = parseJsonOrUndefined(body);
  const error = (isJsonObject(parsed) && parsed.error) || parsed || body;
  const { message = error, code, type, status_code, metadata } = isJsonObject(error) ? error : { message: error };
  const innerStatus = [code, status_code].map(Number).find((number) => number >= 400 && number < 600);
  const status = httpStatus === 200 ? innerStatus : httpStatus;
  // OpenRouter passes the upstream provider's own error on in `raw`.
  const said = [message, isJsonObject(metadata) && metadata.raw]
    .flatMap((part) => (part ? (typeof part === 'string' ? part : JSON.stringify(part)) : []))
    .join(': ');
  const text = `${status ? `HTTP ${status}` : 'the stream failed'}: ${said.replace(/\s+/g, ' ')}`;

  const cause = blame(status, `${JSON.stringify([code, type])} ${said}`);
  if (cause === 'parseFailure' || cause === 'contextOverflow' || cause === 'refusal')
    return new CallFailure(cause, text);
  return new Outage(cause, text, retryAfterMs(headers, body));
}

export function accessAdvice({ baseUrl, keyEnv }: Endpoint): string {
  return `check the model's name, that ${baseUrl} serves it, the key in ${keyEnv} and its credit or quota`;
}
