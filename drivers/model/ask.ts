import type { LanguageModelV4Message } from '@ai-sdk/provider';
import { backOffMs, sleep } from '../../lib/back-off.ts';
import type { JsonObject } from '../../lib/json.ts';
import { PROVIDERS } from '../../match/profile/providers.ts';
import { clipped } from './clipped.ts';
import type { Clock } from './clock.ts';
import type { BriefedModel } from './model-player.ts';
import type { Answer, Outcome, Request } from './provider/connection.ts';
import { accessAdvice, Outage } from './provider/failure.ts';
import { textOf, toolCallsOf } from './reply.ts';
import { estimateInputTokens, limitInTheWay, type Pricing, spendOf, wasCut, withCall } from './spending.ts';

const BACK_OFF = { firstMs: 200, longestMs: 30_000 };
/** Fewer failures than this in a row are everyday noise, and do not stop the match's clock. */
const FAILURES_IN_AN_OUTAGE = 3;

/** One more call would pass a usage limit. */
export class BudgetSpent extends Error {}

interface AskOptions {
  clock: Clock;
  /** Told of each outage before it is waited out. It may throw, to end the wait. */
  onOutage(outage: Outage): void;
}

function warningText(warning: Answer['warnings'][number]): string {
  return 'message' in warning ? warning.message : (warning.details ?? `${warning.feature} is not sent`);
}

async function pause(ms: number, clock: Clock): Promise<void> {
  for (let left = ms; left > 0; left -= BACK_OFF.longestMs) {
    await sleep(Math.min(left, BACK_OFF.longestMs));
    await clock.checkSeat();
  }
}

/**
 * Records the request, and counts the call at an estimate before it is made, so that it stays counted if the driver is
 * killed. It waits, with the clock stopped, while the match may spend no more.
 */
async function bookCall({ reporter }: BriefedModel, body: JsonObject, pricing: Pricing, clock: Clock): Promise<void> {
  const usage = withCall(reporter.usage, spendOf(undefined, pricing));
  let waits = 0;
  while (!(await reporter.announce(body, usage))) {
    if (++waits === FAILURES_IN_AN_OUTAGE) await reporter.report({ outage: true });
    await pause(Math.min(backOffMs(waits, BACK_OFF), 1000), clock);
  }
  if (waits >= FAILURES_IN_AN_OUTAGE) await reporter.report({ outage: false, usage });
}

/** Counts every reply that is billed, and writes down what came. */
function recordOutcome({ reporter }: BriefedModel, { replies, answer, latencyMs }: Outcome, pricing: Pricing): void {
  for (const reply of replies.filter(({ isBilled }) => isBilled)) {
    const spend = spendOf(reply, pricing);
    const isLast = reply === replies.at(-1);
    reporter.usage = withCall(reporter.usage, spend);
    if (isLast) reporter.usage.latencyMs += latencyMs;
    const said =
      answer && isLast
        ? {
            text: textOf(answer),
            reasoning: textOf(answer, 'reasoning') || undefined,
            calls: toolCallsOf(answer).map(({ toolName, input }) => ({ tool: toolName, input })),
            finishReason: answer.finishReason.raw ?? answer.finishReason.unified,
          }
        : { text: reply.written, incomplete: true as const };
    const { model, systemFingerprint } = reply;
    reporter.write({ kind: 'answer', ...said, ...spend, latencyMs: isLast ? latencyMs : 0, model, systemFingerprint });
  }
}

async function callOnce(player: BriefedModel, request: Request, clock: Clock, seconds: number): Promise<Outcome> {
  const { model, capabilities, connection, reporter } = player;
  const estimatedInput = estimateInputTokens(request, capabilities.tokensPerImage);
  const pricing = { prices: model.prices, usage: reporter.usage, estimatedInput };
  const limit = limitInTheWay(pricing, capabilities.usageLimits);
  if (limit) throw new BudgetSpent(`one more call would pass ${limit}`);

  let renewal: Promise<void> | undefined;
  const outcome = await connection.call(request, {
    silenceSeconds: seconds,
    beforeSending: (body) => bookCall(player, body, pricing, clock),
    // A model may think for as long as it keeps writing. If the seat is over, the next move shows it.
    onProgress: () => {
      renewal = clock.renew()?.catch(() => {}) ?? renewal;
    },
  });
  await renewal;
  recordOutcome(player, outcome, pricing);
  if (outcome.answer?.warnings.length) player.onWarnings(outcome.answer.warnings.map(warningText));

  // Hosted providers refuse a prompt that is too long. Some servers drop part of it, and answer.
  const counted = outcome.replies[0]?.usage.input;
  if (PROVIDERS[model.provider].needsKey || !wasCut(request, counted)) return outcome;
  const message = `the server read only ${counted} tokens of a prompt of about ${estimatedInput}`;
  return { ...outcome, answer: undefined, failure: new Outage('cutPrompt', message) };
}

/**
 * Calls the model until it answers. While the provider is down the seat reports an outage and waits: a turn is never
 * given up for a fault that is not the model's. The model's own failures are thrown.
 */
export async function ask(
  player: BriefedModel,
  messages: LanguageModelV4Message[],
  { clock, onOutage }: AskOptions,
): Promise<Answer> {
  const { briefing, capabilities, reporter, connection, log } = player;
  const { system, ...format } = briefing;
  const request: Request = { ...format, prompt: [{ role: 'system', content: system }, ...messages] };
  const seconds = Math.min(capabilities.modelSettings.timeout, clock.callSeconds);

  await clock.renew();
  let outage = false;
  for (let failures = 1; ; failures++) {
    const { answer, failure } = await callOnce(player, request, clock, seconds);
    if (answer) return answer;
    if (!(failure instanceof Outage)) throw failure;
    onOutage(failure);

    const pauseMs = Math.ceil(Math.max(failure.retryAfterMs, backOffMs(failures, BACK_OFF)));
    const isLasting = ['hang', 'denied', 'cutPrompt'].includes(failure.why) || failures >= FAILURES_IN_AN_OUTAGE;
    outage ||= isLasting || pauseMs > BACK_OFF.longestMs || !clock.hasTimeFor(pauseMs / 1000 + seconds);
    reporter.countFailure(failure);
    await reporter.report({ outage });
    const message = clipped(failure.message, 500);
    if (failure.why === 'denied' && reporter.usage.calls === 0) {
      throw new Error(`${message}; ${accessAdvice(connection.endpoint)}`);
    }
    log.warn({ cause: failure.why, pauseMs, outage }, message);
    await pause(pauseMs, clock);
  }
}
