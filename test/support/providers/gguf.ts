// Writes a model small enough to make in a test: llama's architecture, one layer, and weights drawn from a seed.
// The format is ggml's docs/gguf.md, version 3.
import { agentManual } from '../../../seat/manual/index.ts';

const WIDTH = 32;
const ALIGNMENT = 32;
const [UINT32, INT32, FLOAT32, BOOL, STRING, ARRAY] = [4, 5, 6, 7, 8, 9];
const [NORMAL, UNKNOWN, CONTROL, BYTE] = [1, 2, 3, 6];

/** ChatML, with tool calls between tags. llama-server works out from a template how to parse what its model writes. */
const CHAT_TEMPLATE = `{%- for message in messages %}<|im_start|>{{ message.role }}
{{ message.content or '' }}
{%- if loop.first and tools %}
Tools: {{ tools | tojson }}
{%- endif %}
{%- for call in message.tool_calls or [] %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>
{%- endfor %}<|im_end|>
{% endfor %}
{%- if add_generation_prompt %}<|im_start|>assistant
{% endif %}`;

const uint32 = (number) => Buffer.from(Uint32Array.of(number).buffer);
const uint64 = (number) => Buffer.from(BigUint64Array.of(BigInt(number)).buffer);
const float32 = (number) => Buffer.from(Float32Array.of(number).buffer);
const string = (text) => Buffer.concat([uint64(Buffer.byteLength(text)), Buffer.from(text)]);
const ENCODERS = {
  [UINT32]: uint32,
  [INT32]: uint32,
  [FLOAT32]: float32,
  [BOOL]: (holds) => Buffer.of(Number(holds)),
  [STRING]: string,
};

const one = (type, value) => Buffer.concat([uint32(type), ENCODERS[type](value)]);
const many = (type, values) =>
  Buffer.concat([uint32(ARRAY), uint32(type), uint64(values.length), ...values.map(ENCODERS[type])]);
const padded = (bytes) => Buffer.concat([bytes], Math.ceil(bytes.length / ALIGNMENT) * ALIGNMENT);

/** Bytes, and the beginnings of the manual's words, so that a prompt has about as many tokens as for a real model. */
function vocabulary() {
  const words = agentManual()
    .replaceAll(' ', '▁')
    .match(/[▁"]?[A-Za-z]+|[!-~]/g);
  const pieces = new Set(words.flatMap((word) => [...word].flatMap((letter, at) => [letter, word.slice(0, at + 1)])));
  return [
    ['<unk>', UNKNOWN],
    ['<|im_start|>', CONTROL],
    ['<|im_end|>', CONTROL],
    ...Array.from({ length: 256 }, (_, byte) => [`<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`, BYTE]),
    ...[...pieces].map((piece) => [piece, NORMAL]),
  ];
}

export function tinyModel(): Buffer {
  const tokens = vocabulary();
  const metadata = Object.entries({
    'general.architecture': one(STRING, 'llama'),
    'llama.context_length': one(UINT32, 65_536),
    'llama.embedding_length': one(UINT32, WIDTH),
    'llama.feed_forward_length': one(UINT32, WIDTH),
    'llama.block_count': one(UINT32, 1),
    'llama.attention.head_count': one(UINT32, 1),
    'llama.attention.layer_norm_rms_epsilon': one(FLOAT32, 1e-5),
    'tokenizer.ggml.model': one(STRING, 'llama'),
    'tokenizer.ggml.tokens': many(
      STRING,
      tokens.map(([text]) => text),
    ),
    'tokenizer.ggml.scores': many(
      FLOAT32,
      tokens.map(([text]) => text.length),
    ),
    'tokenizer.ggml.token_type': many(
      INT32,
      tokens.map(([, type]) => type),
    ),
    'tokenizer.ggml.bos_token_id': one(UINT32, 1),
    'tokenizer.ggml.eos_token_id': one(UINT32, 2),
    // A space after each special token would not fit the grammars that the server derives from the template.
    'tokenizer.ggml.add_space_prefix': one(BOOL, false),
    'tokenizer.chat_template': one(STRING, CHAT_TEMPLATE),
  });
  const squares = ['attn_q', 'attn_k', 'attn_v', 'attn_output', 'ffn_gate', 'ffn_up', 'ffn_down'];
  const tensors = [
    ...['token_embd', 'output'].map((name) => [name, [WIDTH, tokens.length]]),
    ...['output_norm', 'blk.0.attn_norm', 'blk.0.ffn_norm'].map((name) => [name, [WIDTH]]),
    ...squares.map((name) => [`blk.0.${name}`, [WIDTH, WIDTH]]),
  ];

  let state = 1;
  const random = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647 - 0.5;
  };
  let offset = 0;
  const weights = [];
  const descriptions = tensors.flatMap(([name, shape]) => {
    const description = [
      string(`${name}.weight`),
      uint32(shape.length),
      ...shape.map(uint64),
      uint32(0),
      uint64(offset),
    ];
    weights.push(Buffer.from(Float32Array.from({ length: shape.reduce((a, b) => a * b) }, random).buffer));
    offset += weights.at(-1).length;
    return description;
  });
  const header = [Buffer.from('GGUF'), uint32(3), uint64(tensors.length), uint64(metadata.length)];
  const fields = metadata.flatMap(([key, value]) => [string(key), value]);
  return Buffer.concat([padded(Buffer.concat([...header, ...fields, ...descriptions])), ...weights]);
}
