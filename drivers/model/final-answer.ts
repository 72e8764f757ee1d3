import { CallFailure } from './provider/failure.ts';

/** Drops reasoning that a server left in the text. A chat template may have supplied the opening tag. */
export function withoutReasoning(text: string): string {
  const afterLastClose = text.split(/<\/(?:think|thinking|reasoning|thought)>/i).at(-1) ?? '';
  return afterLastClose.split(/<(?:think|thinking|reasoning|thought)>/i, 1)[0]?.trim() ?? '';
}

/** The last top-level object, whole or not. A broken final answer must not let an earlier draft through. */
function lastObject(text: string): { json: string; after: string } | undefined {
  const opening = /\{\s*["'}]|\{\s*\w+\s*:/g;
  const token = /"(?:[^"\\]|\\.)*(?:"|$)|[{}]/gs;
  let found: { json: string; after: string } | undefined;
  for (let start = opening.exec(text); start; start = opening.exec(text)) {
    let [depth, end] = [0, text.length];
    token.lastIndex = start.index;
    for (let next = token.exec(text); next; next = token.exec(text)) {
      if (next[0] === '{') depth++;
      if (next[0] === '}' && --depth === 0) {
        end = token.lastIndex;
        break;
      }
    }
    found = { json: text.slice(start.index, end), after: text.slice(end) };
    opening.lastIndex = end;
  }
  return found;
}

/**
 * The JSON object that a model settled on. When it thinks out loud, an object followed by more than its closing tag
 * or code fence is a draft.
 */
export function finalAnswer(text: string, thinksOutLoud: boolean): unknown {
  const found = lastObject(withoutReasoning(text));
  if (!found) throw new CallFailure('parseFailure', 'it holds no JSON object');
  if (thinksOutLoud && !/^[\s`]*(?:<\/answer>(?!.*<answer>)|$)/is.test(found.after)) {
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
