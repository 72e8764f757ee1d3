// OpenAI's Responses API.
import { createOpenAI } from '@ai-sdk/openai';
import type { AdapterSetup, Assembler, ProviderAdapter } from './adapter.ts';
import { type OpenAiUsage, openAiUsage } from './openai-usage.ts';

interface Response {
  status?: string;
  model?: string;
  output?: unknown[];
  usage?: OpenAiUsage;
  error?: unknown;
}

interface Event extends Response {
  type?: string;
  response?: Response;
  delta?: unknown;
}

/** The last event repeats the whole response, so the deltas matter only if it never comes. */
function assembler(): Assembler {
  let response: Response = {};
  let written = '';
  let streamError: unknown;
  return {
    add(event: Event) {
      if (event.type === 'error') streamError = event.error ?? event;
      if (typeof event.delta === 'string') written += event.delta;
      response = event.response ?? (event.type ? response : event);
    },
    received() {
      const { usage, ...body } = response;
      return {
        body,
        isComplete: body.status === 'completed' || body.status === 'incomplete',
        error: streamError ?? body.error ?? undefined,
        written,
        usage: openAiUsage(usage),
        model: body.model,
      };
    },
  };
}

export function createAdapter({ choice, settings, endpoint, fetch }: AdapterSetup): ProviderAdapter {
  const openai = {
    // Reasoning then comes encrypted and goes back in the next request, which also works under zero data retention.
    store: false,
    strictJsonSchema: false,
    // The SDK would ask for summaries, which OpenAI refuses to an organisation that it has not verified.
    reasoningSummary: null,
    // The SDK would drop the effort for a model that is newer than its own list.
    ...(settings.reasoningEffort && { forceReasoning: true }),
  };
  return {
    model: createOpenAI({ baseURL: endpoint.baseUrl, apiKey: endpoint.key, fetch }).responses(choice.name),
    options: (prompt) => ({ prompt, providerOptions: { openai } }),
    request: (url, body) => ({ url, body: { ...body, stream: true } }),
    assembler,
  };
}
