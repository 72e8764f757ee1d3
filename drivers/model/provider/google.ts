// The Gemini API.
import { createGoogle } from '@ai-sdk/google';
import type { JsonObject } from '../../../lib/json.ts';
import { type AdapterSetup, type Assembler, figure, type ProviderAdapter, sumOf } from './adapter.ts';

type Part = { text?: string; thought?: boolean; thoughtSignature?: string; functionCall?: { args?: unknown } };
type Candidate = { content?: { parts?: Part[] }; finishReason?: string };

interface Chunk {
  candidates?: Candidate[];
  promptFeedback?: { blockReason?: string };
  usageMetadata?: JsonObject;
  modelVersion?: string;
  error?: unknown;
}

function assembler(): Assembler {
  let latest: Chunk = {};
  let candidate: Candidate = {};
  const parts: Part[] = [];

  /** A signature closes the text that it signs. */
  function addPart(part: Part): void {
    const last = parts.at(-1);
    const continues = last?.text !== undefined && part.text !== undefined && !last.thought === !part.thought;
    if (continues && !last.thoughtSignature) Object.assign(last, part, { text: `${last.text}${part.text}` });
    else parts.push(part);
  }

  return {
    add(chunk: Chunk) {
      latest = { ...latest, ...chunk };
      candidate = { ...candidate, ...chunk.candidates?.[0] };
      for (const part of chunk.candidates?.[0]?.content?.parts ?? []) addPart(part);
    },
    received() {
      const { usageMetadata: usage, promptFeedback, modelVersion, error } = latest;
      // A blocked prompt gets no candidate at all.
      const finishReason = promptFeedback?.blockReason ? 'SAFETY' : candidate.finishReason;
      return {
        body: { candidates: [{ ...candidate, finishReason, content: { role: 'model', parts } }] },
        isComplete: Boolean(finishReason),
        error,
        written: parts.map(({ text, functionCall }) => text ?? JSON.stringify(functionCall?.args)).join(''),
        usage: {
          input: sumOf(usage?.promptTokenCount, usage?.toolUsePromptTokenCount),
          cacheRead: figure(usage?.cachedContentTokenCount),
          // Gemini leaves out a count of zero.
          output: usage && finishReason ? sumOf(0, usage.candidatesTokenCount, usage.thoughtsTokenCount) : undefined,
          reasoning: figure(usage?.thoughtsTokenCount),
        },
        model: modelVersion,
      };
    },
  };
}

export function createAdapter({ choice, settings, endpoint, fetch }: AdapterSetup): ProviderAdapter {
  const { reasoningBudget: thinkingBudget, reasoningEffort = 'none' } = settings;
  // Summaries keep a long thought from looking like a hang. A model that does not think refuses the option.
  const thinks = thinkingBudget || reasoningEffort !== 'none';
  const google = thinks ? { thinkingConfig: { thinkingBudget, includeThoughts: true } } : {};
  return {
    model: createGoogle({ baseURL: endpoint.baseUrl, apiKey: endpoint.key, fetch })(choice.name),
    options: (prompt) => ({ prompt, providerOptions: { google } }),
    request: (url, body) => ({ url: url.replace(/:generateContent$/, ':streamGenerateContent?alt=sse'), body }),
    assembler,
  };
}
