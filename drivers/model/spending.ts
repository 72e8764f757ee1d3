import type { UsageLimits } from '../../match/profile/capabilities.ts';
import type { Prices } from '../../match/profile/schema.ts';
import type { Spend } from '../../match/transcript/entries.ts';
import { priced } from '../../match/usage.ts';
import type { Usage } from '../../seat/report.ts';
import type { Reply, Request } from './provider/connection.ts';

/** Measured on late-game requests with OpenAI's o200k tokenizer. */
const CHARACTERS_PER_TOKEN = 3.1;
/** No tokenizer packs the manual, which is the plainest part of a prompt, this tightly. */
const MOST_CHARACTERS_PER_TOKEN = 5;
/** No server's context is this small, so a lower count is a wrong figure and not a cut prompt. */
const SMALLEST_CONTEXT = 1024;

/** What a call's spend is worked out from, besides the provider's reply. */
export interface Pricing {
  prices: Prices | undefined;
  /** The role's earlier calls. */
  usage: Usage;
  estimatedInput: number;
}

const tokensIn = (characters: number): number => Math.ceil(characters / CHARACTERS_PER_TOKEN);

/** The characters of the prompt's text and results, which every chat template passes to the model; and the rest. */
function measure({ prompt, ...format }: Request): { text: number; other: number; pictures: number } {
  const size = { text: 0, other: JSON.stringify(format).length, pictures: 0 };
  for (const { content } of prompt) {
    for (const part of typeof content === 'string' ? [{ type: 'text', text: content } as const] : content) {
      if (part.type === 'file') size.pictures++;
      else if (part.type === 'text') size.text += part.text.length;
      else if (part.type === 'tool-result' && 'value' in part.output) size.text += String(part.output.value).length;
      else if (part.type === 'reasoning') size.other += part.text.length;
      else if (part.type === 'tool-call') size.other += JSON.stringify(part.input).length;
    }
  }
  return size;
}

export function estimateInputTokens(request: Request, tokensPerImage: number): number {
  const { text, other, pictures } = measure(request);
  return tokensIn(text + other) + pictures * tokensPerImage;
}

/** Whether the server counted too few tokens to have read the whole prompt. */
export function wasCut(request: Request, countedTokens = 0): boolean {
  return countedTokens >= SMALLEST_CONTEXT && countedTokens * MOST_CHARACTERS_PER_TOKEN < measure(request).text;
}

/** With no prices, a call whose cost the provider did not state is taken to cost as much a token as the earlier ones. */
function atEarlierRate({ inputTokens, outputTokens }: Spend, usage: Usage): number | undefined {
  return (
    usage.costUsd && (usage.costUsd * (inputTokens + outputTokens)) / (usage.inputTokens + usage.outputTokens || 1)
  );
}

/** The provider's counts, or estimates where it gave none. With no reply, it is what the next call should take. */
export function spendOf(reply: Reply | undefined, { prices, usage, estimatedInput }: Pricing): Spend {
  const { usage: stated = {}, written = '', isComplete = false } = reply ?? {};
  // A model that was cut off may have reasoned unseen, so it is taken to have written no less than it usually does.
  const usualOutput = isComplete ? 0 : Math.round(usage.outputTokens / (usage.calls || 1));
  const output = stated.output === 0 && written ? undefined : stated.output;
  // Most of a conversation is read from the cache, in a call that failed as in any other.
  const usualCached =
    reply && !stated.input ? Math.round((estimatedInput * usage.cachedInputTokens) / (usage.inputTokens || 1)) : 0;
  const spend: Spend = {
    inputTokens: stated.input || estimatedInput,
    cachedInputTokens: stated.cacheRead ?? usualCached,
    cacheWriteTokens: stated.cacheWrite ?? 0,
    outputTokens: output ?? Math.max(tokensIn(written.length), usualOutput),
    reasoningTokens: stated.reasoning ?? 0,
  };
  const knownCost = prices ? priced(spend, prices) : stated.costUsd;
  const costUsd = knownCost ?? atEarlierRate(spend, usage);
  const isEstimate = !stated.input || output === undefined || costUsd !== knownCost;
  return { ...spend, costUsd, estimated: isEstimate || undefined };
}

export const NO_USAGE: Readonly<Usage> = {
  calls: 0,
  inputTokens: 0,
  cachedInputTokens: 0,
  outputTokens: 0,
  latencyMs: 0,
  failures: {},
};

/** The totals after one more call. An optional total stays absent while it is zero. */
export function withCall(usage: Usage, spend: Spend): Usage {
  const plus = (total = 0, more = 0): number | undefined => total + more || undefined;
  return {
    ...usage,
    calls: usage.calls + 1,
    inputTokens: usage.inputTokens + spend.inputTokens,
    cachedInputTokens: usage.cachedInputTokens + spend.cachedInputTokens,
    cacheWriteTokens: plus(usage.cacheWriteTokens, spend.cacheWriteTokens),
    outputTokens: usage.outputTokens + spend.outputTokens,
    reasoningTokens: plus(usage.reasoningTokens, spend.reasoningTokens),
    costUsd: spend.costUsd === undefined ? usage.costUsd : (usage.costUsd ?? 0) + spend.costUsd,
    estimatedCalls: plus(usage.estimatedCalls, spend.estimated && 1),
    estimatedCostUsd: plus(usage.estimatedCostUsd, spend.estimated && spend.costUsd),
  };
}

/** The first limit that the next call's input would pass. */
export function limitInTheWay({ usage, estimatedInput, prices }: Pricing, limits: UsageLimits): string | undefined {
  const afterNextCall: Required<UsageLimits> = {
    requests: usage.calls + 1,
    inputTokens: usage.inputTokens + estimatedInput,
    outputTokens: usage.outputTokens + 1,
    totalTokens: usage.inputTokens + usage.outputTokens + estimatedInput,
    costUsd: (usage.costUsd ?? 0) + (estimatedInput * (prices?.input ?? 0)) / 1e6,
  };
  const names = Object.keys(afterNextCall) as (keyof UsageLimits)[];
  const passed = names.find((name) => afterNextCall[name] > (limits[name] ?? Number.POSITIVE_INFINITY));
  return passed && `usageLimits.${passed} (${limits[passed]})`;
}
