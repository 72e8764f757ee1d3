import { setTimeout as sleep } from 'node:timers/promises';
import type { LanguageModelV4Message } from '@ai-sdk/provider';
import type { Clock } from './clock.ts';
import type { ModelPlayer } from './model-player.ts';
import type { Answer, Request } from './provider/connection.ts';
import { Outage, turnedAway } from './provider/failure.ts';
import { textOf, toolCallsOf } from './reply.ts';
import { estimateInputTokens, limitInTheWay, spendOf } from './spending.ts';

const FIRST_PAUSE_MS = 200;
const LONGEST_PAUSE_MS = 30_000;
/** Fewer failures than this in a row are everyday noise, and do not stop the match's clock. */
const FAILURES_IN_AN_OUTAGE = 3;

/** One more call would pass a usage limit. */
export class BudgetSpent extends Error {}

/** An answer as text: its words, then its tool calls. */
export function spelledOut(answer: Answer): string {
  const calls = toolCallsOf(answer).map(({ toolName, input }) => `${toolName} ${input}`);
  return [textOf(answer), ...calls].filter(Boolean).join('\n');
}

async function callOnce(
  player: ModelPlayer,
  request: Request,
  estimatedInput: number,
  seconds: number,
): Promise<Answer> {
  const { connection, usageLog, prices, log } = player;
  const startedAt = performance.now();
  const answer = await connection.call(request, seconds);
  const latencyMs = Math.round(performance.now() - startedAt);
  if (usageLog.usage.calls === 0 && answer.warnings.length > 0) {
    log.warn({ warnings: answer.warnings }, 'the provider does not take every setting as given');
  }
  const spend = spendOf(answer, estimatedInput, prices);
  usageLog.countCall(spend, latencyMs);
  const reasoning = textOf(answer, 'reasoning') || undefined;
  usageLog.write({ kind: 'answer', text: spelledOut(answer), reasoning, ...spend, latencyMs });
  return answer;
}

async function pause(ms: number, clock: Clock): Promise<void> {
  for (let left = ms; left > 0; left -= LONGEST_PAUSE_MS) {
    await sleep(Math.min(left, LONGEST_PAUSE_MS));
    await clock.checkSeat();
  }
}

/**
 * Calls the model until it answers. While the provider is down the seat reports an outage and waits: a turn is never
 * given up for a fault that is not the model's. Other failures are thrown, as is a rejection of a prompt that has a
 * shorter form.
 */
export async function ask(player: ModelPlayer, messages: LanguageModelV4Message[], clock: Clock): Promise<Answer> {
  const { briefing, capabilities, usageLog, prices, connection, log } = player;
  const { system, ...format } = briefing;
  const request: Request = { ...format, prompt: [{ role: 'system', content: system }, ...messages] };
  const estimatedInput = estimateInputTokens(request, capabilities.tokensPerImage);
  const limit = limitInTheWay(usageLog.usage, estimatedInput, capabilities.usageLimits, prices);
  if (limit) throw new BudgetSpent(`one more call would pass ${limit}`);

  await clock.renew();
  const seconds = Math.min(capabilities.modelSettings.timeout, clock.callSeconds);
  let outage = false;
  for (let failures = 1; ; failures++) {
    try {
      return await callOnce(player, request, estimatedInput, seconds);
    } catch (failure) {
      if (!(failure instanceof Outage) || (failure.why === 'rejected' && messages.length > 1)) throw failure;
      const backoffMs = Math.min(FIRST_PAUSE_MS * 2 ** (failures - 1), LONGEST_PAUSE_MS) * (0.5 + Math.random() / 2);
      const pauseMs = Math.ceil(Math.max(failure.retryAfterMs, backoffMs));
      const isLasting = failure.why === 'hang' || failure.why === 'denied' || failures >= FAILURES_IN_AN_OUTAGE;
      outage ||= isLasting || pauseMs > LONGEST_PAUSE_MS || !clock.hasTimeFor(pauseMs / 1000 + seconds);
      usageLog.countFailure(failure);
      await usageLog.report({ outage });
      if (failure.why === 'denied' && usageLog.usage.calls === 0)
        throw new Error(turnedAway(connection.endpoint, failure));
      log.warn({ cause: failure.why, pauseMs, outage }, failure.message);
      await pause(pauseMs, clock);
    }
  }
}
