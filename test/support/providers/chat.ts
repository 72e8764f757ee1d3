// Chat Completions: OpenRouter under /api/v1, and a self-hosted server elsewhere.
import {
  argumentsOf,
  bearerKey,
  firstBroken,
  newId,
  OPENAI_ERRORS,
  partsOf,
  piecesOf,
  signatureOf,
  TOOL_NAME,
  textIn,
} from './wire.ts';

const isOpenRouter = (path) => path.startsWith('/api/v1/');

function isObjectInJson(text) {
  try {
    return JSON.parse(text).constructor === Object;
  } catch {
    return false;
  }
}

function deltasOf({ text, reasoning, calls, stop }, { path }) {
  const detail = (fields) => (isOpenRouter(path) ? [{ type: 'reasoning.text', index: 0, ...fields }] : undefined);
  return [
    { role: 'assistant', content: '' },
    ...piecesOf(reasoning).map((text) => ({ reasoning: text, reasoning_details: detail({ text }) })),
    ...(reasoning ? [{ reasoning_details: detail({ signature: signatureOf(reasoning) }) }] : []),
    ...piecesOf(text).map((content) => ({ content })),
    ...(stop === 'refusal' ? [{ refusal: 'I cannot help with that.' }] : []),
    ...calls.flatMap((call, index) => [
      { tool_calls: [{ index, id: newId('call_'), type: 'function', function: { name: call.name, arguments: '' } }] },
      ...piecesOf(argumentsOf(call)).map((piece) => ({ tool_calls: [{ index, function: { arguments: piece } }] })),
    ]),
  ];
}

export const chat = {
  matches: (path) => path.endsWith('/v1/chat/completions'),
  key: bearerKey,
  read(_path, { model, messages: [system, ...messages], tools = [] }) {
    return {
      model,
      system: textIn(system.content),
      messages: messages.map(({ role, content }) => ({ role, text: textIn(content) })),
      pictures: messages.flatMap(({ content }) => partsOf(content).flatMap((part) => part.image_url?.url ?? [])),
      tools: tools.map((tool) => tool.function.name),
    };
  },
  fault({ model, messages, tools, reasoning, reasoning_effort }, { path }) {
    const calls = messages.flatMap((message) => message.tool_calls ?? []);
    const results = messages.flatMap((message) => message.tool_call_id ?? []);
    const details = messages.flatMap((message) => message.reasoning_details ?? []);
    return firstBroken([
      // https://github.com/BerriAI/litellm/pull/34569
      [
        !isOpenRouter(path) && /^gpt-[5-9]/.test(model) && tools,
        `Function tools with reasoning_effort are not supported for ${model} in /v1/chat/completions. Please use /v1/responses instead.`,
      ],
      // https://github.com/vercel/ai/issues/15042
      [messages.some((message) => 'reasoning_content' in message), "property 'reasoning_content' is unsupported"],
      [!isOpenRouter(path) && details.length > 0, "property 'reasoning_details' is unsupported"],
      // OpenRouter hands each block on to the provider that signed it.
      [
        details.some(({ text, signature }) => signature !== signatureOf(text ?? '')),
        'Invalid `signature` in `thinking` block',
      ],
      [
        reasoning?.max_tokens && reasoning_effort,
        'Only one of "reasoning.effort" and "reasoning.max_tokens" can be specified',
      ],
      // llama-server does the same, as test/models/llama-server.test.ts shows.
      [calls.some((call) => !isObjectInJson(call.function.arguments)), 'Failed to parse tool call arguments as JSON'],
      [
        calls.some((call) => !TOOL_NAME.test(call.function.name)),
        "Invalid 'function.name': string does not match pattern.",
      ],
      [
        String(calls.map(({ id }) => id)) !== String(results),
        "An assistant message with 'tool_calls' must be followed by tool messages",
      ],
    ]);
  },
  events(planned, request, usage) {
    const head = {
      id: newId('chatcmpl-'),
      object: 'chat.completion.chunk',
      model: request.version,
      system_fingerprint: 'fp_44',
    };
    const finish_reason = planned.stop === 'truncation' ? 'length' : planned.calls.length > 0 ? 'tool_calls' : 'stop';
    const choices = [...deltasOf(planned, request).map((delta) => ({ delta })), { delta: {}, finish_reason }];
    const stated = usage && {
      prompt_tokens: usage.input,
      completion_tokens: usage.output,
      total_tokens: usage.input + usage.output,
      prompt_tokens_details: { cached_tokens: usage.cached, cache_write_tokens: usage.written },
      completion_tokens_details: { reasoning_tokens: usage.reasoning },
      // With the user's own key, `cost` is only OpenRouter's fee. Without, the upstream cost repeats it.
      ...(isOpenRouter(request.path) && {
        cost: usage.byok ? 0 : usage.cost,
        is_byok: !!usage.byok,
        cost_details: { upstream_inference_cost: usage.cost },
      }),
    };
    const statesUsage = isOpenRouter(request.path) || request.body.stream_options?.include_usage;
    return [
      ...(planned.stop === 'noChoice'
        ? []
        : choices.map((choice) => ({ ...head, choices: [{ index: 0, ...choice }] }))),
      ...(stated && statesUsage ? [{ ...head, choices: [], usage: stated }] : []),
      '[DONE]',
    ];
  },
  errorEvent: (message) => ({ error: { code: 502, message }, choices: [{ delta: {}, finish_reason: 'error' }] }),
  ...OPENAI_ERRORS,
};
