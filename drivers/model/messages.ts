// The messages of a conversation, in the SDK's form.
import type { LanguageModelV4FilePart, LanguageModelV4Message, LanguageModelV4TextPart } from '@ai-sdk/provider';
import { isJsonObject, nestsDeeperThan, parseJsonOrUndefined } from '../../lib/json.ts';
import { LIMITS } from '../../seat/limits.ts';
import { clipped } from './clipped.ts';
import type { Answer } from './provider/connection.ts';
import type { CallFailure } from './provider/failure.ts';
import { type Asked, textOf, toolCallsOf } from './reply.ts';

const ECHO_LENGTH = 2000;
const REASON_LENGTH = 500;

type Message<Role> = Extract<LanguageModelV4Message, { role: Role }>;

export interface Opening {
  /** Earlier turns or messages, dropped when they do not fit. */
  memory: string;
  present: string;
  picture?: Buffer | undefined;
}

const text = (text: string): LanguageModelV4TextPart => ({ type: 'text', text });

/** The SDK tells PNG from JPEG by the bytes. */
const picturePart = (picture: Buffer): LanguageModelV4FilePart => ({
  type: 'file',
  mediaType: 'image',
  data: { type: 'data', data: picture.toString('base64') },
});

export function openingMessage({ memory, present, picture }: Opening): Message<'user'> {
  const words = text(memory ? `${memory}\n\n${present}` : present);
  return { role: 'user', content: picture ? [words, picturePart(picture)] : [words] };
}

/** Many chat templates refuse two user messages in a row, so those become one. */
export function appended(messages: LanguageModelV4Message[], message: Message<'user'>): LanguageModelV4Message[] {
  const last = messages.at(-1);
  if (last?.role !== 'user') return [...messages, message];
  const added = message.content.map((part) => (part.type === 'text' ? text(`\n\n${part.text}`) : part));
  return [...messages.slice(0, -1), { ...last, content: [...last.content, ...added] }];
}

// Providers refuse a prompt in which a call has an odd name, or arguments that are not an object, even one that their
// own model wrote.
const acceptedName = (name: string): string => name.replace(/[^\w-]/g, '_').slice(0, 64) || 'unnamed';

function acceptedInput(json: string): object {
  const input = parseJsonOrUndefined(json);
  return isJsonObject(input) && !nestsDeeperThan(input, LIMITS.bodyNesting) ? input : {};
}

/** Providers sign their reasoning and their tool calls, and refuse a prompt from which the signatures are missing. */
function assistantMessage({ content, echo }: Answer, asked: Asked[] = []): Message<'assistant'> {
  const parts = content.flatMap((part): Message<'assistant'>['content'] => {
    const providerOptions = part.providerMetadata;
    if (part.type === 'reasoning' || (part.type === 'text' && part.text.trim())) {
      return [{ type: part.type, text: part.text, providerOptions }];
    }
    if (part.type !== 'tool-call') return [];
    const { type, toolCallId, toolName } = part;
    const input = asked.find((call) => call.toolCallId === toolCallId)?.given ?? acceptedInput(part.input);
    return [{ type, toolCallId, toolName: acceptedName(toolName), input, providerOptions }];
  });
  return { role: 'assistant', content: parts, providerOptions: echo };
}

function toolResults(answer: Answer, type: 'text' | 'error-text', valueAt: (index: number) => string): Message<'tool'> {
  const content = toolCallsOf(answer).map(({ toolCallId, toolName }, index): Message<'tool'>['content'][number] => ({
    type: 'tool-result',
    toolCallId,
    toolName: acceptedName(toolName),
    output: { type, value: valueAt(index) },
  }));
  return { role: 'tool', content };
}

/** An answer that was played, and its results in the order of its calls. */
export function exchangeMessages(answer: Answer, calls: Asked[], results: string[]): LanguageModelV4Message[] {
  const said = assistantMessage(answer, calls);
  if (calls[0]?.toolCallId) return [said, toolResults(answer, 'text', (index) => results[index] ?? 'Not done.')];
  const sections = results.map((result, index) => `## ${calls[index]?.tool}\n${result}`);
  return [said, { role: 'user', content: [text(sections.join('\n\n'))] }];
}

/** An answer that was not played, and why. Calls are answered as calls: a model that sees them as text copies that. */
export function feedbackMessages(answer: Answer | undefined, failure: CallFailure): LanguageModelV4Message[] {
  const reason = `Nothing in that answer was done: ${clipped(failure.message, REASON_LENGTH)}. Answer again.`;
  if (answer && toolCallsOf(answer).length > 0) {
    return [assistantMessage(answer), toolResults(answer, 'error-text', () => reason)];
  }
  return [
    { role: 'assistant', content: [text(clipped((answer && textOf(answer).trim()) || '(nothing)', ECHO_LENGTH))] },
    { role: 'user', content: [text(reason)] },
  ];
}
