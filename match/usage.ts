import type { Usage } from '../seat/report.ts';
import type { Prices } from './profile/schema.ts';
import type { Row } from './scoreboard.ts';

export const usagesOf = ({ reported = {} }: Pick<Row, 'reported'>): Usage[] => Object.values(reported);

export const lostTurnsOf = ({ reported }: Pick<Row, 'reported'>): number => reported?.defuser?.lostTurns ?? 0;

export const totalCostUsd = (usages: readonly Usage[]): number =>
  usages.reduce((sum, { costUsd = 0 }) => sum + costUsd, 0);

const CACHE_WRITE_MARKUP = 1.25;

/** In US dollars. */
export function priced(
  tokens: Pick<Usage, 'inputTokens' | 'cachedInputTokens' | 'cacheWriteTokens' | 'outputTokens'>,
  { input, output, cachedInput = input, cacheWrite = input * CACHE_WRITE_MARKUP }: Prices,
): number {
  const { inputTokens, cachedInputTokens, cacheWriteTokens = 0, outputTokens } = tokens;
  const uncached = Math.max(0, inputTokens - cachedInputTokens - cacheWriteTokens);
  return (
    (uncached * input + cachedInputTokens * cachedInput + cacheWriteTokens * cacheWrite + outputTokens * output) / 1e6
  );
}

export const isUnpriced = ({ calls, costUsd }: Usage): boolean => calls > 0 && costUsd === undefined;

/** In cents, or to two significant digits where that is finer. */
export function dollars(usd: number): string {
  return `$${usd.toFixed(usd > 0 && usd < 0.1 ? Math.min(10, 1 - Math.floor(Math.log10(usd))) : 2)}`;
}

/** `~` marks a cost that includes estimates, and `+` one that leaves out a model with no prices. */
export function costText(usages: readonly Usage[]): string | undefined {
  if (usages.every(({ costUsd }) => costUsd === undefined)) return undefined;
  const isEstimate = usages.some(({ estimatedCalls }) => estimatedCalls);
  return `${isEstimate ? '~' : ''}${dollars(totalCostUsd(usages))}${usages.some(isUnpriced) ? '+' : ''}`;
}
