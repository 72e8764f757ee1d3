import { counted } from '../../lib/counted.ts';
import type { Usage } from '../../seat/report.ts';
import { costText } from '../usage.ts';

/** What `meerkat check` found out about one profile. */
export interface CheckResult {
  player: string;
  /** Why it cannot play, and what to change. Absent if it can. */
  problem?: string;
  /** Of the check's one turn. Absent if no call was tried. */
  usage?: Usage;
  lookedUp?: boolean;
  actions?: number;
  /** Settings that do not reach the model as given. */
  warnings: string[];
}

function spending(usage: Usage): string {
  const { calls, inputTokens, cachedInputTokens, outputTokens, reasoningTokens = 0, latencyMs } = usage;
  return [
    counted(calls, 'call'),
    `${inputTokens} tokens in (${cachedInputTokens} cached)`,
    `${outputTokens} out (${reasoningTokens} reasoning)`,
    `${(latencyMs / 1000).toFixed(1)} s`,
    costText([usage]) ?? 'cost unknown without model.prices',
  ].join(', ');
}

/** One line. */
export function checkSummary({ player, problem, usage, lookedUp, actions = 0, warnings }: CheckResult): string {
  if (problem) return `${player} cannot play: ${problem}${usage?.calls ? `. The check took ${spending(usage)}` : ''}`;
  if (!usage) return `${player} can play: it calls no model`;
  const failures = Object.entries(usage.failures).map(([kind, count]) => `${count} ${kind}`);
  return [
    `${player} can play: it ${lookedUp ? 'made a lookup' : 'skipped the lookup'}, read a result and sent ${counted(actions, 'action')}`,
    `This late turn took ${spending(usage)}`,
    ...(failures.length > 0 ? [`Failures on the way: ${failures.join(', ')}`] : []),
    ...warnings.map((warning) => `Warning: ${warning}`),
  ].join('. ');
}
