// Counts the input of Anthropic requests as a prefix cache does. A prefix is written only up to a block marked with
// cache_control, and is read if it ends at most 20 blocks before such a mark. Nothing expires.
import { hash } from 'node:crypto';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';

const LOOK_BACK = 20;
const READ = 0.1;
const WRITE = 1.25;

const blocksIn = (content) => (typeof content === 'string' ? [{ text: content }] : (content ?? []));

function textOf({ cache_control, ...block }) {
  if (block.type === 'tool_use') return block.name + JSON.stringify(block.input);
  if (block.type === 'tool_result') return blocksIn(block.content).map(textOf).join('');
  return block.text ?? JSON.stringify(block);
}

/** Gives a function from a request's body to its `usage`. */
export function prefixCache() {
  const tokensUpTo = new Map();
  const stored = new Set();
  return ({ tools = [], system, messages }) => {
    const blocks = [...tools, ...blocksIn(system), ...messages.flatMap(({ content }) => blocksIn(content))];
    let [prefix, input] = ['', 0];
    const prefixes = blocks.map((block) => {
      const text = textOf(block);
      prefix = hash('sha1', prefix + text);
      input = tokensUpTo.get(prefix) ?? input + countTokens(text);
      tokensUpTo.set(prefix, input);
      return prefix;
    });
    const marks = blocks.flatMap(({ cache_control }, index) => (cache_control ? index : []));
    const reachable = marks.flatMap((mark) => prefixes.slice(Math.max(0, mark - LOOK_BACK), mark + 1));
    const cached = Math.max(0, ...reachable.filter((each) => stored.has(each)).map((each) => tokensUpTo.get(each)));
    for (const mark of marks) stored.add(prefixes[mark]);
    return { input, cached, written: (tokensUpTo.get(prefixes[marks.at(-1)]) ?? 0) - cached, output: 50 };
  };
}

/** In tokens at the plain input price. */
export const billedInput = ({ input, cached, written }) => input - cached - written + READ * cached + WRITE * written;
