import * as z from 'zod';
import { isJsonObject, type JsonObject, nestsDeeperThan, parseJsonOrUndefined } from '../../lib/json.ts';
import { describeIssues } from '../../lib/validation.ts';
import type { Capabilities } from '../../match/profile/capabilities.ts';
import { actionSchema } from '../../seat/actions.ts';
import { LIMITS } from '../../seat/limits.ts';
import { asDeclared, declaredShape, plainToolName } from './encodings.ts';
import { finalAnswer, isCutOff, parseJson, withoutReasoning } from './final-answer.ts';
import type { LocationCodec } from './locations.ts';
import type { Answer } from './provider/connection.ts';
import { CallFailure } from './provider/failure.ts';
import { isLookup, TOOLS, type ToolCall, type ToolName } from './tools.ts';

const CALLS_PER_ANSWER = 50;
const CUT_OFF = 'it was cut off at the output limit; be briefer';

/** A call, read from an answer. `given` is in the model's own location form. */
export type Asked = ToolCall & { given: JsonObject; toolCallId?: string };

export interface Reading {
  capabilities: Capabilities;
  tools: readonly ToolName[];
  places: LocationCodec | undefined;
}

const objectSchema = z.record(z.string(), z.unknown());
const jsonAnswerSchema = z.object({
  message: z.string().nullish(),
  actions: z.array(z.unknown()).nullish(),
  lookups: z.array(z.looseObject({ type: z.string() })).nullish(),
});

function checked<Schema extends z.ZodType>(schema: Schema, value: unknown, what: string): z.output<Schema> {
  if (nestsDeeperThan(value, LIMITS.bodyNesting)) throw new CallFailure('parseFailure', `${what} nests too deeply`);
  const parsed = schema.safeParse(value);
  if (!parsed.success) throw new CallFailure('parseFailure', `in ${what}, ${describeIssues(parsed.error)}`);
  return parsed.data;
}

const actionsSchema = z.array(actionSchema);
const ANSWER_SHAPE = declaredShape(
  jsonAnswerSchema.extend({ message: z.string(), actions: actionsSchema, lookups: z.array(z.object({})) }).partial(),
);
const INPUT_SHAPES = new Map(
  Object.entries(TOOLS).map(([tool, { input }]) => [
    tool,
    declaredShape(tool === 'move' ? z.object({ actions: actionsSchema }) : input),
  ]),
);

function withTiles(value: unknown, places: LocationCodec | undefined): unknown {
  if (!places || !isJsonObject(value)) return value;
  const { steps } = value;
  return {
    ...places.toTile(value),
    ...(Array.isArray(steps) && { steps: steps.map((step) => withTiles(step, places)) }),
  };
}

function asked(name: string, raw: unknown, { tools, places }: Reading): Asked {
  const tool = tools.find((each) => each === plainToolName(name));
  if (!tool) throw new CallFailure('parseFailure', `you have no ${name.slice(0, 50)}; you have ${tools.join(', ')}`);
  const fields = tool === 'move' && Array.isArray(raw) ? { actions: raw } : raw;
  const given = checked(objectSchema, asDeclared(fields, INPUT_SHAPES.get(tool)), tool);
  const call = { tool, input: checked(TOOLS[tool].input, withTiles(given, places), tool) } as ToolCall;
  if (call.tool === 'move') call.input.actions = call.input.actions.map((action) => withTiles(action, places));
  return { ...call, given };
}

/** Some servers report arguments that hit the output limit as a finished call. */
function parseArguments(json: string): unknown {
  const value = parseJsonOrUndefined(json.trim() || '{}');
  if (value === undefined && isCutOff(json)) throw new CallFailure('truncation', CUT_OFF);
  return value ?? parseJson(json);
}

export const textOf = ({ content }: Answer, type: 'text' | 'reasoning' = 'text'): string =>
  content.flatMap((part) => (part.type === type ? part.text : [])).join('');

export const toolCallsOf = ({ content }: Answer) => content.filter((part) => part.type === 'tool-call');

function fromTools(answer: Answer, reading: Reading): Asked[] {
  const calls = toolCallsOf(answer).map(({ toolName, input, toolCallId }) => ({
    ...asked(toolName, parseArguments(input), reading),
    toolCallId,
  }));
  if (calls.length > 0) return calls;
  const text = withoutReasoning(textOf(answer));
  if (!text) throw new CallFailure('parseFailure', 'it is empty; call a tool');
  // An expert's plain words can only be meant for its defuser.
  if (!reading.tools.includes('move')) return [asked('send_message', { text }, reading)];
  throw new CallFailure(
    'parseFailure',
    'it calls no tool, and text is never played; to finish, call move with end_turn',
  );
}

function fromText(answer: Answer, reading: Reading): Asked[] {
  const json = finalAnswer(textOf(answer), reading.capabilities.thinking === 'thinking-out-loud');
  const { message, actions, lookups } = checked(jsonAnswerSchema, asDeclared(json, ANSWER_SHAPE), 'the answer');
  if (!message && !actions && !lookups) {
    throw new CallFailure('parseFailure', `it has no "${reading.tools.includes('move') ? 'actions' : 'message'}"`);
  }
  const forLookups = { ...reading, tools: reading.tools.filter(isLookup) };
  return [
    ...(message && reading.tools.includes('send_message') ? [asked('send_message', { text: message }, reading)] : []),
    ...(actions?.length ? [asked('move', { actions }, reading)] : []),
    ...(lookups ?? []).map(({ type, ...query }) => asked(type, query, forLookups)),
  ];
}

/** What an answer asks for, in order. Throws a CallFailure if any of it is unusable, so that none of it is done. */
export function readAnswer(answer: Answer, reading: Reading): Asked[] {
  const { unified, raw = unified } = answer.finishReason;
  if (raw === 'model_context_window_exceeded') throw new CallFailure('contextOverflow', raw);
  if (unified === 'length') throw new CallFailure('truncation', CUT_OFF);
  if (unified === 'content-filter') throw new CallFailure('refusal', `it was a refusal (${raw})`);
  if (unified === 'error') throw new CallFailure('parseFailure', `the provider found it malformed (${raw})`);
  const calls =
    reading.capabilities.structuredOutput === 'tool' ? fromTools(answer, reading) : fromText(answer, reading);
  if (calls.length > CALLS_PER_ANSWER) throw new CallFailure('parseFailure', `it makes over ${CALLS_PER_ANSWER} calls`);
  return calls;
}
