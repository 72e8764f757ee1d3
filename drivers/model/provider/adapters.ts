import type {
  LanguageModelV4,
  LanguageModelV4CallOptions,
  LanguageModelV4GenerateResult,
  LanguageModelV4Prompt,
  SharedV4ProviderOptions,
} from '@ai-sdk/provider';
import type { JsonObject } from '../../../lib/json.ts';
import type { ModelSettings } from '../../../match/profile/capabilities.ts';
import type { WireFormat } from '../../../match/profile/providers.ts';
import type { ModelChoice } from '../../../match/profile/schema.ts';
import type { Endpoint } from './endpoint.ts';

/** What one wire format needs beyond the SDK's common options. */
export interface ProviderAdapter {
  model: LanguageModelV4;
  options(prompt: LanguageModelV4Prompt): LanguageModelV4CallOptions;
  /** What must go back with an answer when it is part of the next prompt. */
  echo?(result: LanguageModelV4GenerateResult): SharedV4ProviderOptions | undefined;
}

interface Setup {
  choice: ModelChoice;
  settings: ModelSettings;
  endpoint: Endpoint;
  fetch: typeof fetch;
}

const EPHEMERAL = { type: 'ephemeral' } as const;

/** Anthropic's models cache only where asked to, through OpenRouter too. */
function withCacheBreakpoints(body: JsonObject): JsonObject {
  const [system, ...rest] = body.messages as JsonObject[];
  const content = [{ type: 'text', text: system?.content, cache_control: EPHEMERAL }];
  return { ...body, messages: [{ ...system, content }, ...rest], cache_control: EPHEMERAL };
}

async function openai({ choice, settings, endpoint, fetch }: Setup): Promise<ProviderAdapter> {
  const { provider, name } = choice;
  const { reasoningBudget, promptCaching, topK } = settings;
  if (reasoningBudget && provider !== 'openrouter') {
    throw new Error(`${provider} takes no reasoningBudget; use reasoningEffort, or its own field in extraBody`);
  }
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
  const transformRequestBody = ({ max_tokens, ...rest }: JsonObject): JsonObject => {
    const body = {
      ...rest,
      // OpenAI's reasoning models refuse the older name, and some other servers know no other.
      [provider === 'openai' ? 'max_completion_tokens' : 'max_tokens']: max_tokens,
      top_k: topK,
      reasoning: reasoningBudget && { max_tokens: reasoningBudget },
    };
    return promptCaching && provider === 'openrouter' && name.startsWith('anthropic/')
      ? withCacheBreakpoints(body)
      : body;
  };
  const { baseUrl: baseURL, key: apiKey } = endpoint;
  return {
    model: createOpenAICompatible({
      name: 'chat',
      baseURL,
      apiKey,
      fetch,
      supportsStructuredOutputs: true,
      transformRequestBody,
    }).chatModel(name),
    // Strict mode allows no optional field, and actions have them.
    options: (prompt) => ({ prompt, topK: undefined, providerOptions: { chat: { strictJsonSchema: false } } }),
    // OpenRouter carries signed reasoning in a field that the SDK does not know.
    echo: ({ response }) => {
      const body = response?.body as { choices: { message: { reasoning_details?: [] } }[] };
      const reasoning_details = body.choices[0]?.message.reasoning_details;
      return reasoning_details && { openaiCompatible: { reasoning_details } };
    },
  };
}

async function anthropic({ choice, settings, endpoint, fetch }: Setup): Promise<ProviderAdapter> {
  const { createAnthropic } = await import('@ai-sdk/anthropic');
  const { reasoningBudget: budgetTokens, promptCaching } = settings;
  const breakpoint = { anthropic: { cacheControl: EPHEMERAL } };
  return {
    model: createAnthropic({ baseURL: endpoint.baseUrl, apiKey: endpoint.key, fetch })(choice.name),
    options: (prompt) => ({
      // The system prompt is shared by every turn, and the rest by this turn's later steps.
      prompt: prompt.map((message, index) =>
        promptCaching && (index === 0 || index === prompt.length - 1)
          ? { ...message, providerOptions: breakpoint }
          : message,
      ),
      providerOptions: { anthropic: budgetTokens ? { thinking: { type: 'enabled', budgetTokens } } : {} },
    }),
  };
}

async function google({ choice, settings, endpoint, fetch }: Setup): Promise<ProviderAdapter> {
  const { createGoogle } = await import('@ai-sdk/google');
  const { reasoningBudget: thinkingBudget } = settings;
  return {
    model: createGoogle({ baseURL: endpoint.baseUrl, apiKey: endpoint.key, fetch })(choice.name),
    options: (prompt) => ({
      prompt,
      providerOptions: { google: thinkingBudget ? { thinkingConfig: { thinkingBudget } } : {} },
    }),
  };
}

/** Each loads its own SDK, so that a driver pays for one. */
export const ADAPTERS: Record<WireFormat, (setup: Setup) => Promise<ProviderAdapter>> = { openai, anthropic, google };
