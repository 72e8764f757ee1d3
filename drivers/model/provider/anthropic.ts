// Anthropic's Messages API.
import { createAnthropic } from '@ai-sdk/anthropic';
import { isJsonObject, type JsonObject, parseJsonOrUndefined } from '../../../lib/json.ts';
import { type AdapterSetup, type Assembler, EPHEMERAL, figure, type ProviderAdapter, sumOf } from './adapter.ts';

const GROWING_FIELDS = ['text', 'thinking', 'signature', 'partial_json'] as const;

type Block = JsonObject & Partial<Record<(typeof GROWING_FIELDS)[number], string>>;
type Usage = JsonObject & { output_tokens_details?: { thinking_tokens?: unknown } };
type Message = { model?: string; content?: Block[]; stop_reason?: string | null; usage?: Usage };

interface Event extends Message {
  type?: string;
  message?: Message;
  index?: number;
  content_block?: Block;
  delta?: Block;
  error?: unknown;
}

/** Arguments that were cut off stay as text, and are judged like any other provider's. */
const withInput = ({ partial_json: json, ...block }: Block): Block =>
  json ? { ...block, input: parseJsonOrUndefined(json) ?? json } : block;

function assembler(): Assembler {
  let message: Message = {};
  let usage: Usage = {};
  let error: unknown;
  const blocks = new Map<number | undefined, Block>();
  return {
    add(event: Event) {
      const { type, index, content_block, delta } = event;
      error ??= event.error;
      if (type === 'message' || type === 'message_start') message = event.message ?? event;
      if (type === 'message_delta') message = { ...message, ...delta };
      if (content_block) blocks.set(index, content_block);
      const block = type === 'content_block_delta' && blocks.get(index);
      for (const field of GROWING_FIELDS) {
        if (block && delta?.[field]) block[field] = (block[field] ?? '') + delta[field];
      }
      // Each count is a running total, and null where it has not changed.
      const counts = Object.entries(event.message?.usage ?? event.usage ?? {}).filter(([, count]) => count !== null);
      usage = { ...usage, ...Object.fromEntries(counts) };
    },
    received() {
      const content = [...(message.content ?? []), ...blocks.values()];
      const { input_tokens, cache_read_input_tokens: read, cache_creation_input_tokens: created } = usage;
      return {
        body: { ...message, content: content.map(withInput), usage: { input_tokens: 0, output_tokens: 0 } },
        isComplete: Boolean(message.stop_reason),
        error,
        written: content.map((block) => block.thinking ?? block.text ?? block.partial_json).join(''),
        usage: {
          input: sumOf(input_tokens, read, created),
          cacheRead: figure(read),
          cacheWrite: figure(created),
          // The first event's count is a placeholder.
          output: message.stop_reason ? figure(usage.output_tokens) : undefined,
          reasoning: figure(usage.output_tokens_details?.thinking_tokens),
        },
        model: message.model,
      };
    },
  };
}

/** In native mode the SDK forces a tool call, which Anthropic refuses together with a thinking budget. */
function allowingThought(body: JsonObject): JsonObject {
  const { thinking, tool_choice: choice } = body;
  const clashes = isJsonObject(thinking) && thinking.type === 'enabled' && isJsonObject(choice);
  return clashes ? { ...body, tool_choice: { ...choice, type: 'auto', name: undefined } } : body;
}

export function createAdapter({ choice, settings, endpoint, fetch }: AdapterSetup): ProviderAdapter {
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
    request: (url, body) => ({ url, body: { ...allowingThought(body), stream: true } }),
    assembler,
  };
}
