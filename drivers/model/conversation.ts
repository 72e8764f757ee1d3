import type { LanguageModelV4FilePart, LanguageModelV4Message, LanguageModelV4TextPart } from '@ai-sdk/provider';
import { Refusal } from '../../lib/refusal.ts';
import { SeatOver } from '../../seat/client.ts';
import { ask, spelledOut } from './ask.ts';
import type { Clock } from './clock.ts';
import type { LocationCodec } from './locations.ts';
import type { ModelPlayer } from './model-player.ts';
import type { Answer } from './provider/connection.ts';
import { CallFailure } from './provider/failure.ts';
import { type Asked, readAnswer } from './reply.ts';
import { toolsOf } from './tools.ts';
import { clipped } from './usage-log.ts';

const FAILURES_IN_A_ROW = 3;
const RESULT_LENGTH = 40_000;
const ECHO_LENGTH = 2000;

type Message<Role> = Extract<LanguageModelV4Message, { role: Role }>;

export interface Opening {
  /** Earlier turns or messages, dropped when they do not fit. */
  memory: string;
  present: string;
  picture?: Buffer | undefined;
}

/** What a conversation is about: a turn for a defuser, a question for an expert. */
export interface Task {
  readonly clock: Clock;
  readonly places: LocationCodec | undefined;
  /** True once the model has done what it was asked to. */
  readonly finished: boolean;
  /** True once saying nothing more is a fair way to stop. */
  readonly begun: boolean;
  /** Called again, for the state as it then is, when a conversation has to start over. */
  open(): Promise<Opening>;
  perform(call: Asked): Promise<string>;
}

const text = (text: string): LanguageModelV4TextPart => ({ type: 'text', text });

/** The SDK tells PNG from JPEG by the bytes. */
export const picturePart = (picture: Buffer): LanguageModelV4FilePart => ({
  type: 'file',
  mediaType: 'image',
  data: { type: 'data', data: picture.toString('base64') },
});

function openingMessage({ memory, present, picture }: Opening): Message<'user'> {
  const words = text(memory ? `${memory}\n\n${present}` : present);
  return { role: 'user', content: picture ? [words, picturePart(picture)] : [words] };
}

/** Providers sign their reasoning and their tool calls, and refuse a prompt from which the signatures are missing. */
function assistantMessage({ content, echo }: Answer): Message<'assistant'> {
  const parts = content.flatMap((part): Message<'assistant'>['content'] => {
    const providerOptions = part.providerMetadata;
    if (part.type === 'reasoning' || (part.type === 'text' && part.text.trim())) {
      return [{ type: part.type, text: part.text, providerOptions }];
    }
    if (part.type !== 'tool-call') return [];
    const { type, toolCallId, toolName, input } = part;
    return [{ type, toolCallId, toolName, input: JSON.parse(input || '{}'), providerOptions }];
  });
  return { role: 'assistant', content: parts, providerOptions: echo };
}

function resultsMessage(results: { call: Asked; value: string }[]): LanguageModelV4Message {
  const forTools = results.flatMap(({ call: { toolCallId, tool: toolName }, value }): Message<'tool'>['content'] =>
    toolCallId ? [{ type: 'tool-result', toolCallId, toolName, output: { type: 'text', value } }] : [],
  );
  if (forTools.length > 0) return { role: 'tool', content: forTools };
  return { role: 'user', content: [text(results.map(({ call, value }) => `## ${call.tool}\n${value}`).join('\n\n'))] };
}

function feedback(answer: Answer | undefined, failure: CallFailure): LanguageModelV4Message[] {
  return [
    { role: 'assistant', content: [text(clipped((answer && spelledOut(answer).trim()) || '(nothing)', ECHO_LENGTH))] },
    { role: 'user', content: [text(`Nothing in that answer was done: ${failure.message}. Answer again.`)] },
  ];
}

async function performAll({ usageLog }: ModelPlayer, task: Task, calls: Asked[]): Promise<LanguageModelV4Message> {
  const results = [];
  for (const call of calls) {
    if (task.finished) break;
    const outcome = await task.perform(call).catch((error) => {
      if (!(error instanceof Refusal) || error instanceof SeatOver || error.status === 401) throw error;
      return `Refused: ${error.message}`;
    });
    const value = clipped(outcome || 'Nothing found.', RESULT_LENGTH);
    usageLog.write({ kind: 'result', tool: call.tool, text: value });
    results.push({ call, value });
  }
  return resultsMessage(results);
}

/**
 * Lets the model work on a task until it is finished, stops, runs out of steps or keeps failing. Messages are only
 * ever appended, which keeps each request a prefix of the next.
 */
export async function converse(player: ModelPlayer, task: Task): Promise<void> {
  const { capabilities, usageLog, seating } = player;
  const start = async (withMemory: boolean): Promise<LanguageModelV4Message[]> => {
    const opening = await task.open();
    usageLog.write({ kind: 'prompt', text: opening.present });
    return [openingMessage(withMemory ? opening : { ...opening, memory: '' })];
  };

  let messages = await start(true);
  let [steps, failures] = [0, 0];
  while (!task.finished && steps < capabilities.stepsPerTurn && failures < FAILURES_IN_A_ROW) {
    let answer: Answer | undefined;
    try {
      answer = await ask(player, messages, task.clock);
      const calls = readAnswer(answer, { capabilities, tools: toolsOf(seating), places: task.places });
      if (calls.length === 0 && capabilities.structuredOutput === 'tool' && !task.begun) {
        throw new CallFailure('parseFailure', 'it calls no tool');
      }
      // Before acting, since the move may be the last thing that this seat can send.
      await usageLog.report({ outage: false });
      if (calls.length === 0) return;
      messages = [...messages, assistantMessage(answer), await performAll(player, task, calls)];
      [steps, failures] = [steps + 1, 0];
    } catch (failure) {
      if (!(failure instanceof CallFailure)) throw failure;
      usageLog.countFailure(failure);
      await usageLog.report({ outage: false });
      if (failure.kind !== 'outage') failures++;
      if (failure.kind === 'contextOverflow' || failure.kind === 'outage')
        messages = await start(failure.kind === 'outage');
      else if (capabilities.generateFeedback) messages = [...messages, ...feedback(answer, failure)];
    }
  }
}
