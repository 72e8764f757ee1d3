import type { LanguageModelV4Message } from '@ai-sdk/provider';
import { Refusal } from '../../lib/refusal.ts';
import { SeatOver } from '../../seat/client.ts';
import { ask } from './ask.ts';
import { clipped } from './clipped.ts';
import type { Clock } from './clock.ts';
import type { LocationCodec } from './locations.ts';
import { appended, exchangeMessages, feedbackMessages, type Opening, openingMessage } from './messages.ts';
import type { BriefedModel } from './model-player.ts';
import type { Answer } from './provider/connection.ts';
import { CallFailure, Outage } from './provider/failure.ts';
import { type Asked, readAnswer } from './reply.ts';
import { toolsOf } from './tools.ts';

const FAILURES_IN_A_ROW = 3;
/** Each fresh start is paid for, so a provider that rejects every later step is then waited out like any outage. */
const FRESH_STARTS = 2;
/** A chat template may fail on a long conversation with a plain server error. */
const OUTAGES_BEFORE_CUT = 3;
const RESULT_LENGTH = 40_000;

/** What a task's opening message follows: the carried messages, the opening's own `memory`, or nothing. */
export type Past = 'messages' | 'memory' | 'nothing';

export interface Conversation {
  messages: LanguageModelV4Message[];
  /** When its last call began. */
  askedAt: number;
  /** It still begins with the messages that it was given. */
  isCarried: boolean;
  /** The provider would not take it with them. */
  wasRefused: boolean;
}

/** What a conversation is about: a turn for a defuser, a question for an expert, or the check of a profile. */
export interface Task {
  readonly clock: Clock;
  readonly places: LocationCodec | undefined;
  /** True once the model has done what it was asked to. */
  readonly finished: boolean;
  /** Called again, for the state as it then is, when a conversation has to start over. */
  open(after: Past): Promise<Opening>;
  perform(call: Asked): Promise<string>;
  /** Told of every failure. It may throw, to end the conversation. */
  onFailure?(failure: CallFailure): void;
}

const isRefusal = (failure: CallFailure): boolean =>
  failure instanceof Outage ? ['rejected', 'cutPrompt'].includes(failure.why) : failure.kind === 'contextOverflow';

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
export async function converse(
  player: BriefedModel,
  task: Task,
  carried: LanguageModelV4Message[] = [],
): Promise<Conversation> {
  const { capabilities, reporter, seating } = player;
  let past: Past = carried.length > 0 ? 'messages' : 'memory';
  const start = async (): Promise<LanguageModelV4Message[]> => {
    const opening = await task.open(past);
    reporter.write({ kind: 'prompt', text: opening.present });
    const message = openingMessage(past === 'memory' ? opening : { ...opening, memory: '' });
    return appended(past === 'messages' ? carried : [], message);
  };

  let messages = await start();
  let [steps, failures, freshStarts, outages, askedAt, wasRefused] = [0, 0, 0, 0, 0, false];
  const onOutage = (outage: Outage): void => {
    task.onFailure?.(outage);
    if (past === 'messages' && (isRefusal(outage) || ++outages >= OUTAGES_BEFORE_CUT)) throw outage;
    // Something that went back, such as a signature, may be what was rejected.
    if (outage.why === 'rejected' && messages.length > 1 && freshStarts++ < FRESH_STARTS) throw outage;
  };

  while (!task.finished && steps < capabilities.stepsPerTurn && failures < FAILURES_IN_A_ROW) {
    let answer: Answer | undefined;
    try {
      askedAt = Date.now();
      answer = await ask(player, messages, { clock: task.clock, onOutage });
      const calls = readAnswer(answer, { capabilities, tools: toolsOf(seating), places: task.places });
      // Before acting, since the move may be the last thing that this seat can send.
      await reporter.report({ outage: false });
      if (calls.length === 0) break;
      messages = [...messages, ...exchangeMessages(answer, calls, await performAll(player, task, calls))];
      [steps, failures, outages] = [steps + 1, 0, 0];
    } catch (failure) {
      if (!(failure instanceof CallFailure)) throw failure;
      const isOverflow = failure.kind === 'contextOverflow';
      // The driver chose to carry more than the profile asks for, so that overflow must not cost the model its turn.
      const isOurs = isOverflow && past === 'messages';
      reporter.countFailure(failure);
      await reporter.report({ outage: false });
      if (failure.kind !== 'outage' && !isOurs) {
        failures++;
        task.onFailure?.(failure);
      }
      if (isOverflow || failure.kind === 'outage') {
        wasRefused ||= past === 'messages' && isRefusal(failure);
        past = past === 'messages' ? 'memory' : isOverflow ? 'nothing' : past;
        messages = await start();
      } else if (capabilities.generateFeedback) messages = [...messages, ...feedbackMessages(answer, failure)];
    }
  }
  // A model copies what it reads, so a run of unusable answers is not carried on.
  return { messages: failures > 0 ? [] : messages, askedAt, isCarried: past === 'messages', wasRefused };
}
