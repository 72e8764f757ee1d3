// Chat Completions, as OpenRouter and self-hosted servers speak it.
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type { JSONObject } from '@ai-sdk/provider';
import type { JsonObject } from '../../../lib/json.ts';
import { type AdapterSetup, type Assembler, EPHEMERAL, type ProviderAdapter, type Received } from './adapter.ts';
import { type OpenAiUsage, openAiUsage } from './openai-usage.ts';

const TEXT_FIELDS = ['content', 'refusal', 'reasoning', 'reasoning_content'] as const;

type ContentPart = { type: string; text?: string; thinking?: ContentPart[] };
type ReasoningDetail = JSONObject & { type?: string; index?: number; text?: string; summary?: string };

interface CallDelta {
  index?: number;
  id?: string;
  function?: { name?: string; arguments?: unknown };
  /** Gemini's thought signature. */
  extra_content?: unknown;
}

interface Delta extends Partial<Record<(typeof TEXT_FIELDS)[number], string | ContentPart[] | null>> {
  tool_calls?: CallDelta[] | null;
  reasoning_details?: ReasoningDetail[] | null;
}

interface Chunk {
  model?: string;
  system_fingerprint?: string;
  usage?: OpenAiUsage;
  x_groq?: { usage?: OpenAiUsage };
  error?: unknown;
  choices?: { delta?: Delta; message?: Delta; finish_reason?: string | null; error?: unknown }[] | null;
}

class ChatAssembler implements Assembler {
  private readonly texts: Partial<Record<(typeof TEXT_FIELDS)[number], string>> = {};
  private readonly calls: (Omit<CallDelta, 'function'> & { function: { name: string; arguments: string } })[] = [];
  private readonly details: ReasoningDetail[] = [];
  private readonly latest: Omit<Chunk, 'choices'> & { finish_reason?: string; hasChoice?: boolean } = {};

  add(event: JsonObject): void {
    const { latest } = this;
    const { choices, model, system_fingerprint, usage, x_groq, error }: Chunk = event;
    const choice = choices?.[0];
    latest.model = model || latest.model;
    latest.system_fingerprint = system_fingerprint || latest.system_fingerprint;
    latest.usage = usage ?? x_groq?.usage ?? latest.usage;
    latest.error ??= error ?? choice?.error ?? (choice?.finish_reason === 'error' ? 'the answer broke off' : undefined);
    latest.finish_reason = choice?.finish_reason || latest.finish_reason;

    const delta = choice?.delta ?? choice?.message;
    if (!delta) return;
    latest.hasChoice = true;
    for (const field of TEXT_FIELDS) this.addText(field, delta[field]);
    for (const call of delta.tool_calls ?? []) this.addCall(call, !choice?.delta);
    for (const detail of delta.reasoning_details ?? []) this.addDetail(detail);
  }

  received(hasEnded: boolean): Received {
    const { model, system_fingerprint, usage, error, finish_reason, hasChoice } = this.latest;
    const { content, reasoning, reasoning_content } = this.texts;
    // A result is matched to its call by id, so the SDK is left to replace one that is repeated.
    const tool_calls = this.calls.map((call, at) =>
      this.calls.findIndex(({ id }) => id === call.id) === at ? call : { ...call, id: undefined },
    );
    const reasoning_details = this.details.length > 0 ? this.details : undefined;
    return {
      body: { choices: [{ message: { ...this.texts, tool_calls }, finish_reason }] },
      isComplete: Boolean(finish_reason || (hasEnded && hasChoice)),
      error,
      written: [reasoning_content ?? reasoning, content, ...tool_calls.map((call) => call.function.arguments)].join(''),
      usage: openAiUsage(usage),
      model,
      systemFingerprint: system_fingerprint,
      // A server refuses the reasoning fields that it does not use, so only those that came go back.
      echo: { openaiCompatible: { reasoning, reasoning_content, reasoning_details } },
    };
  }

  private addText(field: (typeof TEXT_FIELDS)[number], value: Delta['content']): void {
    if (Array.isArray(value)) {
      for (const { text, thinking } of value) this.addText(thinking ? 'reasoning' : field, thinking ?? text);
    } else if (value && typeof value === 'string') this.texts[field] = (this.texts[field] ?? '') + value;
  }

  /** Servers differ in whether they number their calls, and in whether they repeat a call's id and name. */
  private addCall({ index, id, function: given, extra_content }: CallDelta, isWhole: boolean): void {
    let call = isWhole ? undefined : this.calls.findLast((each) => each.index === index);
    const isAnother = given?.name && call?.function.name && (id ? id !== call.id : index === undefined);
    if (!call || isAnother) {
      call = { index, function: { name: '', arguments: '' } };
      this.calls.push(call);
    }
    const input = given?.arguments ?? '';
    call.id ||= id;
    call.extra_content ??= extra_content;
    call.function.name ||= given?.name ?? '';
    call.function.arguments += typeof input === 'string' ? input : JSON.stringify(input);
  }

  /** OpenRouter streams a signed block of reasoning in pieces, and takes it back only whole. */
  private addDetail(detail: ReasoningDetail): void {
    const last = this.details.at(-1);
    const field = detail.type === 'reasoning.summary' ? 'summary' : 'text';
    const continues = last && last.type === detail.type && last.index === detail.index && !last.signature && !last.data;
    if (continues) Object.assign(last, detail, { [field]: (last[field] ?? '') + (detail[field] ?? '') });
    else this.details.push(detail);
  }
}

/** Anthropic's models cache only where asked to, through OpenRouter too. */
function withCacheBreakpoints(body: JsonObject): JsonObject {
  const [system, ...rest] = body.messages as JsonObject[];
  const content = [{ type: 'text', text: system?.content, cache_control: EPHEMERAL }];
  return { ...body, messages: [{ ...system, content }, ...rest], cache_control: EPHEMERAL };
}

export function createAdapter({ choice, settings, endpoint, fetch }: AdapterSetup): ProviderAdapter {
  const { reasoningBudget, promptCaching, topK } = settings;
  const { baseUrl: baseURL, key: apiKey } = endpoint;
  const marksCache = promptCaching && choice.provider === 'openrouter' && choice.name.startsWith('anthropic/');
  const provider = createOpenAICompatible({ name: 'chat', baseURL, apiKey, fetch, supportsStructuredOutputs: true });
  return {
    model: provider.chatModel(choice.name),
    options: (prompt) => ({ prompt, topK: undefined, providerOptions: { chat: { strictJsonSchema: false } } }),
    request: (url, body) => ({
      url,
      body: {
        ...(marksCache ? withCacheBreakpoints(body) : body),
        top_k: topK,
        reasoning: reasoningBudget && { max_tokens: reasoningBudget },
        stream: true,
        stream_options: { include_usage: true },
      },
    }),
    assembler: () => new ChatAssembler(),
  };
}
