import { CallFailure } from './provider/failure.ts';

const REASONING_TAG = '(?:think|thinking|reasoning|thought)>';

/** What starts an object, or changes the meaning of what came before it. */
const LANDMARK = new RegExp(`\\{\\s*(?:["'}]|\\w+\\s*:)|</?${REASONING_TAG}|<answer>`, 'gi');
const STRING_OR_BRACE = /"(?:[^"\\\n]|\\.)*"|[{}<"]/g;

/** Drops reasoning that a server left in plain text. A chat template may have supplied the opening tag. */
export function withoutReasoning(text: string): string {
  const afterLastClose = text.split(new RegExp(`</${REASONING_TAG}`, 'i')).at(-1) ?? '';
  return afterLastClose.split(new RegExp(`<${REASONING_TAG}`, 'i'), 1)[0]?.trim() ?? '';
}

/** Where the object at `start` closes, or breaks off at a tag or an open string. */
function endOfObject(text: string, start: number): number {
  let depth = 0;
  STRING_OR_BRACE.lastIndex = start;
  for (let token = STRING_OR_BRACE.exec(text); token; token = STRING_OR_BRACE.exec(text)) {
    if (token[0] === '<' || token[0] === '"') return token.index;
    if (token[0] === '{') depth++;
    if (token[0] === '}' && --depth === 0) return token.index + 1;
  }
  return text.length;
}

/** The last top-level object outside reasoning, whole or not: a broken final answer must not let a draft through. */
function lastObject(text: string): { json: string; after: string } | undefined {
  let found: { json: string; after: string } | undefined;
  let isReasoning = false;
  LANDMARK.lastIndex = 0;
  for (let mark = LANDMARK.exec(text); mark; mark = LANDMARK.exec(text)) {
    const [token] = mark;
    if (token.startsWith('<')) {
      found = undefined;
      if (token.toLowerCase() !== '<answer>') isReasoning = !token.startsWith('</');
    } else if (!isReasoning) {
      const end = endOfObject(text, mark.index);
      found = { json: text.slice(mark.index, end), after: text.slice(end) };
      LANDMARK.lastIndex = end;
    }
  }
  return found;
}

/**
 * The JSON object that a model settled on. When it thinks out loud, an object followed by anything but its closing
 * tag or code fence is a draft.
 */
export function finalAnswer(text: string, thinksOutLoud: boolean): unknown {
  const found = lastObject(text);
  if (!found) throw new CallFailure('parseFailure', 'it holds no JSON object');
  if (thinksOutLoud && !/^[\s`]*(?:<\/answer>|$)/i.test(found.after)) {
    throw new CallFailure('parseFailure', 'it does not end with a JSON object between <answer> and </answer>');
  }
  return parseJson(found.json);
}

export function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw new CallFailure('parseFailure', `its JSON is not valid: ${(error as Error).message}`);
  }
}

/** Whether the text opens an object or a string that it never closes. */
export function isCutOff(json: string): boolean {
  const outsideStrings = json.replace(/"(?:[^"\\]|\\.)*"/gs, '');
  return (
    /^\s*\{/.test(json) &&
    (outsideStrings.includes('"') || outsideStrings.split('{').length > outsideStrings.split('}').length)
  );
}
