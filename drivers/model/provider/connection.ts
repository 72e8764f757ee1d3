import type {
  LanguageModelV4CallOptions,
  LanguageModelV4GenerateResult,
  LanguageModelV4Prompt,
} from '@ai-sdk/provider';
import { isJsonObject, type JsonObject } from '../../../lib/json.ts';
import type { ModelSettings } from '../../../match/profile/capabilities.ts';
import type { ModelChoice } from '../../../match/profile/schema.ts';
import type { Received } from './adapter.ts';
import { type Endpoint, findEndpoint } from './endpoint.ts';
import { CallFailure, failureOf, Outage } from './failure.ts';
import { createTransport, type Exchange } from './transport.ts';

/** Local servers take placeholders such as "none" for a key, and blanking those would garble ordinary text. */
const SHORTEST_SECRET = 7;
/** A request that was out for this long before its connection was lost had reached the model. */
const REACHED_MODEL_MS = 15_000;
const GATEWAY_TIMEOUTS = [408, 504, 524];

/** Each loads its own SDK, so that a driver pays for one. */
const ADAPTERS = {
  chat: () => import('./chat.ts'),
  responses: () => import('./responses.ts'),
  anthropic: () => import('./anthropic.ts'),
  google: () => import('./google.ts'),
};

export type Request = { prompt: LanguageModelV4Prompt } & Pick<LanguageModelV4CallOptions, 'tools' | 'responseFormat'>;
export type Answer = Pick<LanguageModelV4GenerateResult, 'content' | 'finishReason' | 'warnings'> &
  Pick<Received, 'echo'>;

/** What one HTTP request brought. A call makes one, or several when Gemini continues a very long answer. */
export type Reply = Received & { isBilled: boolean };

interface CallOptions {
  /** A call that brings nothing new for this long is hung. */
  silenceSeconds: number;
  /** Given each body exactly as it will be sent. Nothing is sent until it resolves. */
  beforeSending(body: JsonObject): Promise<void>;
  onProgress(): void;
}

export type Outcome = { replies: Reply[]; latencyMs: number } & (
  | { answer: Answer; failure?: undefined }
  | { answer?: undefined; failure: CallFailure }
);

export interface Connection {
  endpoint: Endpoint;
  /** One attempt, and one at a time. It throws only what `beforeSending` throws. */
  call(request: Request, options: CallOptions): Promise<Outcome>;
  /** Blanks the key and the seat's token. */
  redact(text: string): string;
  close(): Promise<void>;
}

function merged(base: JsonObject, extra: JsonObject): JsonObject {
  const overrides = Object.entries(extra).map(([key, value]) => {
    const under = base[key];
    return [key, isJsonObject(under) && isJsonObject(value) ? merged(under, value) : value];
  });
  return { ...base, ...Object.fromEntries(overrides) };
}

function failureIn(exchange: Exchange, received: Received, origin: string, seconds: number): CallFailure | undefined {
  const { status, headers, text, brokenBy } = exchange;
  if (status && status !== 200) return failureOf(status, headers, text);
  if (received.error) return failureOf(200, headers, JSON.stringify({ error: received.error }));
  if (received.isComplete) return undefined;
  if (brokenBy === 'silence') return new Outage('hang', `nothing came for ${Number(seconds.toFixed(1))} s`);
  if (brokenBy?.code === 'UND_ERR_RES_EXCEEDED_MAX_SIZE') return new CallFailure('truncation', 'it never ended');
  const cause = brokenBy?.message || brokenBy?.code;
  if (!status) return new Outage('unreachable', `no answer from ${origin}: ${cause}`);
  return new Outage(
    'busy',
    `${origin} gave no complete answer: ${cause ?? (text.slice(0, 200) || 'its stream ended')}`,
  );
}

/** Providers bill a call that reached the model, whether or not its answer arrived. */
function isBilled({ status }: Exchange, received: Received, failure: CallFailure | undefined, ms: number): boolean {
  if (!failure || received.written || received.usage.input || failure.kind === 'parseFailure') return true;
  if (status === 200) return !received.error;
  if (failure instanceof Outage && failure.why === 'hang') return true;
  return ms > REACHED_MODEL_MS && (!status || GATEWAY_TIMEOUTS.includes(status));
}

export async function connect(
  choice: ModelChoice,
  settings: ModelSettings,
  env: NodeJS.ProcessEnv,
  redactToken: (text: string) => string = (text) => text,
): Promise<Connection> {
  const endpoint = findEndpoint(choice, env);
  const { key = '' } = endpoint;
  const redact = (text: string): string =>
    redactToken(key.length >= SHORTEST_SECRET ? text.replaceAll(key, '[key]') : text);
  const transport = createTransport(env);
  let current: CallOptions & { replies: Reply[]; latencyMs: number; interruption?: unknown };

  const fetch: typeof globalThis.fetch = async (address, init = {}) => {
    const { beforeSending, onProgress, silenceSeconds } = current;
    const { url, body: plain } = adapter.request(String(address), JSON.parse(String(init.body)));
    const body = redact(JSON.stringify(merged(plain, settings.extraBody ?? {})));
    await beforeSending(JSON.parse(body)).catch((error) => {
      current.interruption = error;
      throw error;
    });

    const assembler = adapter.assembler();
    const onEvent = (event: JsonObject): void => {
      assembler.add(event);
      onProgress();
    };
    const startedAt = performance.now();
    const headers = init.headers as Record<string, string>;
    const exchange = await transport.post({ url, headers, body, silenceSeconds, onEvent });
    const ms = Math.round(performance.now() - startedAt);
    const received = assembler.received(exchange.hasEnded);
    const failure = failureIn(exchange, received, new URL(url).origin, silenceSeconds);
    current.latencyMs += ms;
    current.replies.push({ ...received, isBilled: isBilled(exchange, received, failure, ms) });
    if (failure) throw failure;
    return new Response(redact(JSON.stringify(received.body)));
  };
  const adapter = (await ADAPTERS[endpoint.wire]()).createAdapter({ choice, settings, endpoint, fetch });

  const { temperature, topP, topK, presencePenalty, frequencyPenalty, seed, stopSequences } = settings;
  const common = {
    ...{ temperature, topP, topK, presencePenalty, frequencyPenalty, seed, stopSequences },
    maxOutputTokens: settings.maxTokens,
    reasoning: settings.reasoningEffort,
    headers: settings.extraHeaders,
  };

  async function call(request: Request, options: CallOptions): Promise<Outcome> {
    current = { ...options, replies: [], latencyMs: 0 };
    const { replies } = current;
    try {
      const result = await adapter.model.doGenerate({ ...common, ...request, ...adapter.options(request.prompt) });
      return { replies, latencyMs: current.latencyMs, answer: { ...result, echo: replies.at(-1)?.echo } };
    } catch (error) {
      if (current.interruption) throw current.interruption;
      const failure =
        error instanceof CallFailure
          ? error
          : new Outage('rejected', `not an exchange in the ${endpoint.wire} format: ${error}`);
      failure.message = redact(failure.message);
      return { replies, latencyMs: current.latencyMs, failure };
    }
  }
  return { endpoint, call, redact, close: transport.close };
}
