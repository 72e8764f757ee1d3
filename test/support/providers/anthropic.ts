// Anthropic's Messages API. Events and fields follow @ai-sdk/anthropic's src/anthropic-api.ts.
import {
  argumentsOf,
  dataUrl,
  firstBroken,
  newId,
  partsOf,
  piecesOf,
  schemasIn,
  signatureOf,
  TOOL_NAME,
  textIn,
  unknownKey,
} from './wire.ts';

const FIELDS =
  'model max_tokens system messages tools tool_choice thinking output_config stream temperature top_k top_p stop_sequences metadata service_tier cache_control';

const idsIn = (message, field) => partsOf(message?.content).flatMap((block) => block[field] ?? []);
const optionalFieldsIn = (schema) =>
  schemasIn(schema).reduce(
    (sum, { properties = {}, required = [] }) => sum + Object.keys(properties).length - required.length,
    0,
  );

function blocksOf({ text, reasoning, calls }) {
  const deltas = (type, field, whole) => piecesOf(whole).map((piece) => ({ type, [field]: piece }));
  return [
    reasoning && [
      { type: 'thinking', thinking: '', signature: '' },
      [
        ...deltas('thinking_delta', 'thinking', reasoning),
        { type: 'signature_delta', signature: signatureOf(reasoning) },
      ],
    ],
    text && [{ type: 'text', text: '' }, deltas('text_delta', 'text', text)],
    ...calls.map((call) => [
      { type: 'tool_use', id: newId('toolu_'), name: call.name, input: {} },
      deltas('input_json_delta', 'partial_json', argumentsOf(call)),
    ]),
  ].filter(Boolean);
}

export const anthropic = {
  matches: (path) => path.endsWith('/v1/messages'),
  key: (headers) => headers['x-api-key'],
  read(_path, { model, system, messages, tools = [] }) {
    const blockText = (block) => (block.type === 'tool_result' ? textIn(block.content) : (block.text ?? ''));
    return {
      model,
      system: textIn(system),
      messages: messages.map(({ role, content }) => ({ role, text: partsOf(content).map(blockText).join('') })),
      pictures: messages.flatMap(({ content }) =>
        partsOf(content).flatMap(({ source }) => (source ? dataUrl(source.media_type, source.data) : [])),
      ),
      tools: tools.map(({ name }) => name),
    };
  },
  fault(body, { headers }) {
    const { max_tokens, messages, thinking, tool_choice, temperature, output_config } = body;
    const blocks = messages.flatMap(({ content }) => partsOf(content));
    const budget = thinking?.budget_tokens;
    return firstBroken([
      [!headers['anthropic-version'] || !max_tokens, 'anthropic-version and max_tokens are required'],
      [unknownKey(body, FIELDS), `${unknownKey(body, FIELDS)}: Extra inputs are not permitted`],
      // https://github.com/LionSR/TeXRA/pull/2548
      [budget < 1024 || budget >= max_tokens, 'thinking.budget_tokens must be at least 1024, and less than max_tokens'],
      [
        budget && ['any', 'tool'].includes(tool_choice?.type),
        'Thinking may not be enabled when tool_choice forces tool use.',
      ],
      // The SDK's src/anthropic-language-model.ts drops the first, and its supports-native-structured-output-schema.ts counts the second.
      [budget && (temperature ?? 1) !== 1, '`temperature` may only be set to 1 when thinking is enabled.'],
      [optionalFieldsIn(output_config?.format?.schema) > 24, 'Schemas contains too many optional parameters'],
      // https://github.com/agentjido/req_llm/issues/480
      [
        JSON.stringify(body).split('"cache_control"').length > 5,
        'A maximum of 4 blocks with cache_control may be provided.',
      ],
      [blocks.some(({ type, text }) => type === 'text' && !text.trim()), 'text content blocks must be non-empty'],
      [
        blocks.some((block) => block.type === 'thinking' && block.signature !== signatureOf(block.thinking)),
        'Invalid `signature` in `thinking` block',
      ],
      [
        blocks.some(
          ({ type, name, input }) => type === 'tool_use' && !(TOOL_NAME.test(name) && input.constructor === Object),
        ),
        'tool_use: Input should be a valid dictionary, under a valid name',
      ],
      [
        messages.some((message, at) => String(idsIn(message, 'id')) !== String(idsIn(messages[at + 1], 'tool_use_id'))),
        '`tool_use` ids were found without `tool_result` blocks immediately after',
      ],
    ]);
  },
  events(planned, { version }, usage) {
    const { cached, written = 0 } = usage;
    const input = {
      input_tokens: usage.input - cached - written,
      cache_read_input_tokens: cached,
      cache_creation_input_tokens: written,
    };
    const stop_reason =
      { truncation: 'max_tokens', refusal: 'refusal' }[planned.stop] ??
      (planned.calls.length > 0 ? 'tool_use' : 'end_turn');
    const message = {
      id: newId('msg_'),
      type: 'message',
      role: 'assistant',
      model: version,
      content: [],
      stop_reason: null,
    };
    return [
      { type: 'message_start', message: { ...message, usage: { ...input, output_tokens: 1 } } },
      { type: 'ping' },
      ...blocksOf(planned).flatMap(([content_block, deltas], index) => [
        { type: 'content_block_start', index, content_block },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ]),
      {
        type: 'message_delta',
        delta: { stop_reason, stop_sequence: null },
        usage: {
          input_tokens: null,
          output_tokens: usage.output,
          output_tokens_details: { thinking_tokens: usage.reasoning },
        },
      },
      { type: 'message_stop' },
    ];
  },
  errorEvent: (message) => ({ type: 'error', error: { type: 'overloaded_error', message } }),
  error: (_status, message, type) => ({ type: 'error', error: { type, message } }),
  errors: {
    badKey: () => [401, 'invalid x-api-key', 'authentication_error'],
    unknownModel: (model) => [404, `model: ${model}`, 'not_found_error'],
    contextOverflow: () => [400, 'prompt is too long: 210000 tokens > 200000 maximum', 'invalid_request_error'],
    rateLimit: () => [429, 'Number of request tokens has exceeded your rate limit', 'rate_limit_error'],
    noQuota: () => [400, 'Your credit balance is too low to access the Anthropic API.', 'invalid_request_error'],
    serverError: () => [529, 'Overloaded', 'overloaded_error'],
    badRequest: (message) => [400, message, 'invalid_request_error'],
  },
};
