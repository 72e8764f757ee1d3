import type {
  LanguageModelV4CallOptions,
  LanguageModelV4GenerateResult,
  LanguageModelV4Prompt,
  SharedV4ProviderOptions,
} from '@ai-sdk/provider';
import type { ModelSettings } from '../../../match/profile/capabilities.ts';
import type { ModelChoice } from '../../../match/profile/schema.ts';
import { ADAPTERS } from './adapters.ts';
import { type Endpoint, findEndpoint } from './endpoint.ts';
import { CallFailure, Outage } from './failure.ts';
import { createTransport } from './transport.ts';

/** Local servers take placeholders such as "none" for a key, and blanking those would garble ordinary text. */
const SHORTEST_SECRET = 7;

export type Request = { prompt: LanguageModelV4Prompt } & Pick<LanguageModelV4CallOptions, 'tools' | 'responseFormat'>;
export type Answer = LanguageModelV4GenerateResult & { echo: SharedV4ProviderOptions | undefined };

export interface Connection {
  endpoint: Endpoint;
  /** One attempt. Throws a CallFailure, and nothing else, when there is no answer. */
  call(request: Request, timeoutSeconds: number): Promise<Answer>;
  /** Blanks the key and the seat's token. */
  redact(text: string): string;
  close(): Promise<void>;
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
  const { fetch, close } = createTransport(env, settings.extraBody, redact);
  const adapter = await ADAPTERS[endpoint.wire]({ choice, settings, endpoint, fetch });

  const { temperature, topP, topK, presencePenalty, frequencyPenalty, seed, stopSequences } = settings;
  const common = {
    ...{ temperature, topP, topK, presencePenalty, frequencyPenalty, seed, stopSequences },
    maxOutputTokens: settings.maxTokens,
    reasoning: settings.reasoningEffort,
    headers: settings.extraHeaders,
  };

  async function call(request: Request, timeoutSeconds: number): Promise<Answer> {
    const abortSignal = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
    try {
      const options = { ...common, ...request, ...adapter.options(request.prompt), abortSignal };
      const result = await adapter.model.doGenerate(options);
      return { ...result, echo: adapter.echo?.(result) };
    } catch (error) {
      if (abortSignal.aborted) throw new Outage('hang', `no answer within ${Number(timeoutSeconds.toFixed(1))} s`);
      if (error instanceof CallFailure) throw error;
      throw new Outage('rejected', redact(`not an exchange in the ${endpoint.wire} format: ${error}`).slice(0, 500));
    }
  }
  return { endpoint, call, redact, close };
}
