import type { LanguageModelV4Message } from '@ai-sdk/provider';
import { Refusal } from '../../lib/refusal.ts';
import { SeatOver } from '../../seat/client.ts';
import { ask } from './ask.ts';
import { clipped } from './clipped.ts';
import type { Clock } from './clock.ts';
import type { LocationCodec } from './locations.ts';
import { exchangeMessages, feedbackMessages, type Opening, openingMessage } from './messages.ts';
import type { BriefedModel } from './model-player.ts';
import type { Answer } from './provider/connection.ts';
import { CallFailure, type Outage } from './provider/failure.ts';
import { type Asked, readAnswer } from './reply.ts';
import { toolsOf } from './tools.ts';

const FAILURES_IN_A_ROW = 3;
/** Each fresh start is paid for, so a provider that rejects every later step is then waited out like any outage. */
const FRESH_STARTS = 2;
const RESULT_LENGTH = 40_000;

/** What a conversation is about: a turn for a defuser, a question for an expert, or the check of a profile. */
export interface Task {
  readonly clock: Clock;
  readonly places: LocationCodec | undefined;
  /** True once the model has done what it was asked to. */
  readonly finished: boolean;
  /** Called again, for the state as it then is, when a conversation has to start over. */
  open(): Promise<Opening>;
  perform(call: Asked): Promise<string>;
  /** Told of every failure. It may throw, to end the conversation. */
  onFailure?(failure: CallFailure): void;
}

async function performAll({ reporter }: BriefedModel, task: Task, calls: Asked[]): Promise<string[]> {
  const results = [];
  for (const call of calls) {
    if (task.finished) break;
    let isRecorded = call.tool === 'move';
    const outcome = await task.perform(call).catch((error) => {
      if (!(error instanceof Refusal) || error instanceof SeatOver || error.status === 401) throw error;
      isRecorded = false;
      return `Refused: ${error.message}`;
    });
    const text = clipped(outcome || 'Nothing found.', RESULT_LENGTH);
    // The match itself records each move that it takes. Anything else is sent before a move can end the match.
    if (!isRecorded) reporter.write({ kind: 'result', tool: call.tool, text });
    if (!isRecorded && call !== calls.at(-1)) await reporter.report();
    results.push(text);
  }
  return results;
}

/**
 * Lets the model work on a task until it is finished, stops, runs out of steps or keeps failing. Messages are only
 * ever appended, which keeps each request a prefix of the next.
 */
export async function converse(player: BriefedModel, task: Task): Promise<void> {
  const { capabilities, reporter, seating } = player;
  let remembers = true;
  const start = async (): Promise<LanguageModelV4Message[]> => {
    const opening = await task.open();
    reporter.write({ kind: 'prompt', text: opening.present });
    return [openingMessage(remembers ? opening : { ...opening, memory: '' })];
  };

  let messages = await start();
  let [steps, failures, freshStarts] = [0, 0, 0];
  const onOutage = (outage: Outage): void => {
    task.onFailure?.(outage);
    // Something that went back, such as a signature, may be what was rejected.
    if (outage.why === 'rejected' && messages.length > 1 && freshStarts++ < FRESH_STARTS) throw outage;
  };

  while (!task.finished && steps < capabilities.stepsPerTurn && failures < FAILURES_IN_A_ROW) {
    let answer: Answer | undefined;
    try {
      answer = await ask(player, messages, { clock: task.clock, onOutage });
      const calls = readAnswer(answer, { capabilities, tools: toolsOf(seating), places: task.places });
      // Before acting, since the move may be the last thing that this seat can send.
      await reporter.report({ outage: false });
      if (calls.length === 0) return;
      messages = [...messages, ...exchangeMessages(answer, calls, await performAll(player, task, calls))];
      [steps, failures] = [steps + 1, 0];
    } catch (failure) {
      if (!(failure instanceof CallFailure)) throw failure;
      reporter.countFailure(failure);
      await reporter.report({ outage: false });
      if (failure.kind !== 'outage') {
        failures++;
        task.onFailure?.(failure);
      }
      remembers &&= failure.kind !== 'contextOverflow';
      if (failure.kind === 'contextOverflow' || failure.kind === 'outage') messages = await start();
      else if (capabilities.generateFeedback) messages = [...messages, ...feedbackMessages(answer, failure)];
    }
  }
}
