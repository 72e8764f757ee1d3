// OpenAI's Responses API. Events and fields follow @ai-sdk/openai's src/responses/openai-responses-api.ts.
import {
  argumentsOf,
  bearerKey,
  firstBroken,
  newId,
  OPENAI_ERRORS,
  partsOf,
  piecesOf,
  schemasIn,
  signatureOf,
  TOOL_NAME,
  textIn,
  unknownKey,
} from './wire.ts';

const FIELDS =
  'model input instructions tools tool_choice parallel_tool_calls text reasoning include store stream temperature top_p max_output_tokens metadata user service_tier truncation prompt_cache_key safety_identifier';

const summaryOf = (item) => item.summary.map(({ text }) => text).join('');
const hasOptionalField = (schema) =>
  schemasIn(schema).some(({ properties = {}, required = [] }) => Object.keys(properties).length > required.length);

function itemsOf({ text, reasoning, calls, stop }, { body }) {
  const isEncrypted = body.include?.includes('reasoning.encrypted_content');
  const said =
    stop === 'refusal'
      ? { type: 'refusal', refusal: 'I cannot help with that.' }
      : text && { type: 'output_text', text, annotations: [] };
  return [
    reasoning && {
      type: 'reasoning',
      id: newId('rs_'),
      summary: [{ type: 'summary_text', text: reasoning }],
      encrypted_content: isEncrypted ? signatureOf(reasoning) : null,
    },
    said && { type: 'message', id: newId('msg_'), role: 'assistant', content: [said] },
    ...calls.map((call) => ({
      type: 'function_call',
      id: newId('fc_'),
      call_id: newId('call_'),
      name: call.name,
      arguments: argumentsOf(call),
      status: 'completed',
    })),
  ].filter(Boolean);
}

function eventsOf(item, output_index) {
  const at = { item_id: item.id, output_index };
  const [type, text] = {
    reasoning: () => ['reasoning_summary_text', summaryOf(item)],
    message: () =>
      item.content[0].refusal ? ['refusal', item.content[0].refusal] : ['output_text', item.content[0].text],
    function_call: () => ['function_call_arguments', item.arguments],
  }[item.type]();
  return [
    { type: 'response.output_item.added', output_index, item: item.arguments ? { ...item, arguments: '' } : item },
    ...piecesOf(text).map((delta) => ({ type: `response.${type}.delta`, ...at, summary_index: 0, delta })),
    { type: 'response.output_item.done', output_index, item },
  ];
}

export const responses = {
  matches: (path) => path.endsWith('/v1/responses'),
  key: bearerKey,
  read(_path, { model, input: [system, ...items], tools = [] }) {
    const messages = items.filter(({ type }) => type !== 'reasoning');
    return {
      model,
      system: textIn(system.content),
      messages: messages.map(({ role, content, output }) => ({
        role: role ?? (output ? 'tool' : 'assistant'),
        text: output ?? textIn(content),
      })),
      pictures: messages.flatMap(({ content }) => partsOf(content).flatMap((part) => part.image_url ?? [])),
      tools: tools.map(({ name }) => name),
    };
  },
  fault(body) {
    const { model, input, tools = [], text, reasoning, store, temperature } = body;
    const idsOf = (kind) => input.filter(({ type }) => type === kind).map(({ call_id }) => call_id);
    const thoughts = input.filter(({ type }) => type === 'reasoning' || type === 'item_reference');
    const strictSchemas = [...tools, text?.format].filter((each) => each && each.strict !== false);
    return firstBroken([
      // The SDK's src/responses/openai-responses-language-model.ts lists what the API does not take.
      [unknownKey(body, FIELDS), `Unknown parameter: '${unknownKey(body, FIELDS)}'.`],
      [
        /^gpt-[5-9]/.test(model) && temperature !== undefined && reasoning?.effort !== 'none',
        "Unsupported parameter: 'temperature' is not supported with this model.",
      ],
      // https://github.com/vercel/ai/issues/7543
      [
        store === false && thoughts.some((item) => item.encrypted_content !== signatureOf(summaryOf(item))),
        'Item not found. Items are not persisted when `store` is set to false.',
      ],
      // https://github.com/OpenHands/software-agent-sdk/pull/2178
      [
        thoughts.some((item) => input[input.indexOf(item) + 1]?.role === 'user'),
        "Item of type 'reasoning' was provided without its required following item.",
      ],
      [
        String(idsOf('function_call')) !== String(idsOf('function_call_output')),
        'No tool output found for function call.',
      ],
      [
        input.some(({ type, name }) => type === 'function_call' && !TOOL_NAME.test(name)),
        "Invalid 'input.name': string does not match pattern.",
      ],
      // Strict mode is the default here, and has no optional fields: https://github.com/aaif-goose/goose/issues/12247
      [
        strictSchemas.some(({ parameters, schema }) => hasOptionalField(parameters ?? schema)),
        "Invalid schema: 'required' must include every key in properties.",
      ],
      // This stand-in's organisation is a new one.
      [reasoning?.summary, 'Your organization must be verified to generate reasoning summaries.'],
    ]);
  },
  events(planned, request, usage) {
    const output = itemsOf(planned, request);
    const status = planned.stop === 'truncation' ? 'incomplete' : 'completed';
    const response = { id: newId('resp_'), object: 'response', created_at: 1, model: request.version, error: null };
    const whole = {
      ...response,
      status,
      output,
      incomplete_details: status === 'incomplete' ? { reason: 'max_output_tokens' } : null,
      usage: usage && {
        input_tokens: usage.input,
        input_tokens_details: { cached_tokens: usage.cached, cache_write_tokens: usage.written },
        output_tokens: usage.output,
        output_tokens_details: { reasoning_tokens: usage.reasoning },
        total_tokens: usage.input + usage.output,
      },
    };
    return [
      { type: 'response.created', response: { ...response, status: 'in_progress', output: [] } },
      ...output.flatMap(eventsOf),
      { type: `response.${status}`, response: whole },
    ];
  },
  errorEvent: (message) => ({
    type: 'response.failed',
    sequence_number: 1,
    response: { status: 'failed', error: { code: 'server_error', message } },
  }),
  ...OPENAI_ERRORS,
};
