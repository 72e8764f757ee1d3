import type { LanguageModelV4Prompt, LanguageModelV4Usage } from '@ai-sdk/provider';
import type { UsageLimits } from '../../match/profile/capabilities.ts';
import type { Prices } from '../../match/profile/schema.ts';
import type { Usage } from '../../seat/report.ts';
import type { Answer, Request } from './provider/connection.ts';

const CHARACTERS_PER_TOKEN = 4;

/** What one call took. */
export interface Spend {
  inputTokens: number;
  cachedInputTokens: number;
  outputTokens: number;
  costUsd?: number;
}

const estimate = (value: unknown): number => Math.ceil(JSON.stringify(value).length / CHARACTERS_PER_TOKEN);

export function estimateInputTokens({ prompt, ...format }: Request, tokensPerImage: number): number {
  type Part = Exclude<LanguageModelV4Prompt[number]['content'], string>[number];
  const parts = prompt.flatMap(({ content }): (Part | string)[] => (typeof content === 'string' ? [content] : content));
  return parts.reduce(
    (sum, part) => sum + (typeof part !== 'string' && part.type === 'file' ? tokensPerImage : estimate(part)),
    estimate(format),
  );
}

function costOf(
  spend: Spend,
  { inputTokens, raw }: LanguageModelV4Usage,
  prices: Prices | undefined,
): number | undefined {
  // OpenRouter states what it charged.
  if (!prices) return typeof raw?.cost === 'number' && raw.cost >= 0 ? raw.cost : undefined;
  const written = inputTokens.cacheWrite ?? 0;
  const microDollars =
    Math.max(0, spend.inputTokens - spend.cachedInputTokens - written) * prices.input +
    spend.cachedInputTokens * (prices.cachedInput ?? prices.input) +
    written * (prices.cacheWrite ?? prices.input) +
    spend.outputTokens * prices.output;
  return microDollars / 1e6;
}

/** The provider's counts, or estimates where it gives none. */
export function spendOf({ usage, content }: Answer, estimatedInput: number, prices: Prices | undefined): Spend {
  const spend = {
    inputTokens: usage.inputTokens.total || estimatedInput,
    cachedInputTokens: usage.inputTokens.cacheRead ?? 0,
    outputTokens: usage.outputTokens.total ?? estimate(content),
  };
  return { ...spend, costUsd: costOf(spend, usage, prices) };
}

/** The first limit that one more call, with an input of this size, would pass. */
export function limitInTheWay(
  usage: Usage,
  nextInput: number,
  limits: UsageLimits,
  prices: Prices | undefined,
): string | undefined {
  const afterNextCall: Required<UsageLimits> = {
    requests: usage.calls + 1,
    inputTokens: usage.inputTokens + nextInput,
    outputTokens: usage.outputTokens + 1,
    totalTokens: usage.inputTokens + usage.outputTokens + nextInput,
    costUsd: (usage.costUsd ?? 0) + (nextInput * (prices?.input ?? 0)) / 1e6,
  };
  const names = Object.keys(afterNextCall) as (keyof UsageLimits)[];
  const passed = names.find((name) => afterNextCall[name] > (limits[name] ?? Number.POSITIVE_INFINITY));
  return passed && `usageLimits.${passed} (${limits[passed]})`;
}
