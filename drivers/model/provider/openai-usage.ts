import { figure, type StatedUsage, sumOf } from './adapter.ts';

type Details = Record<string, unknown> | null;

/** Chat Completions says prompt and completion where Responses says input and output. */
export interface OpenAiUsage extends Record<string, unknown> {
  prompt_tokens_details?: Details;
  input_tokens_details?: Details;
  completion_tokens_details?: Details;
  output_tokens_details?: Details;
  cost_details?: Details;
}

const DEAREST_CALL_USD = 10_000;

/** With the user's own key (BYOK), OpenRouter's `cost` is only its fee, and the upstream provider bills the rest. */
function statedCost({ cost, is_byok, cost_details }: OpenAiUsage): number | undefined {
  const parts = [cost, is_byok === true ? cost_details?.upstream_inference_cost : undefined];
  return sumOf(...parts.map((part) => figure(part, DEAREST_CALL_USD)));
}

export function openAiUsage(usage: OpenAiUsage | null | undefined): StatedUsage {
  if (!usage) return {};
  const inputDetails = usage.prompt_tokens_details ?? usage.input_tokens_details;
  const outputDetails = usage.completion_tokens_details ?? usage.output_tokens_details;
  const cacheRead = figure(inputDetails?.cached_tokens ?? usage.prompt_cache_hit_tokens);
  const cacheWrite = figure(inputDetails?.cache_write_tokens ?? usage.cache_creation_input_tokens);
  const reasoning = figure(outputDetails?.reasoning_tokens ?? usage.reasoning_tokens);

  // Some servers leave the cache out of the input, or the reasoning out of the output. A part that is larger than
  // its whole shows that, and so does a total that is larger than its parts.
  const withPart = (whole: number | undefined, part = 0): number | undefined =>
    part > (whole ?? part) ? sumOf(whole, part) : whole;
  const input = withPart(figure(usage.prompt_tokens ?? usage.input_tokens), sumOf(cacheRead, cacheWrite));
  const listed = withPart(figure(usage.completion_tokens ?? usage.output_tokens), reasoning);
  const rest = input ? (figure(usage.total_tokens) ?? 0) - input : 0;
  const output = rest > (listed ?? 0) ? rest : listed;
  return { input, cacheRead, cacheWrite, output, reasoning, costUsd: statedCost(usage) };
}
