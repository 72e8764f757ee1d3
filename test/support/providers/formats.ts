// Each provider's wire format: how its requests read, what it refuses, and how it answers and fails.

const partsOf = (content) => (typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []));
const textIn = (parts) => parts.map((part) => part.text ?? '').join('');
const dataUrl = (type, base64) => `data:${type};base64,${base64}`;
let lastId = 0;

const openai = {
  matches: (path) => path.endsWith('/chat/completions'),
  key: (headers) => headers.authorization?.replace(/^Bearer /, ''),
  read(_path, body) {
    const [system, ...messages] = body.messages;
    const parts = messages.flatMap(({ content }) => partsOf(content));
    return {
      model: body.model,
      system: textIn(partsOf(system.content)),
      messages: messages.map(({ role, content }) => ({ role, text: textIn(partsOf(content)) })),
      pictures: parts.flatMap((part) => part.image_url?.url ?? []),
      tools: (body.tools ?? []).map((tool) => tool.function.name),
    };
  },
  fault({ messages }) {
    const results = messages.map((message) => message.tool_call_id);
    const unanswered = messages.flatMap((message) => message.tool_calls ?? []).find(({ id }) => !results.includes(id));
    return unanswered && `no tool message responds to ${unanswered.id}`;
  },
  answer({ text, reasoning, calls, stop }, { model }, usage) {
    const message = {
      role: 'assistant',
      content: stop === 'refusal' ? null : (text ?? null),
      refusal: stop === 'refusal' ? 'I cannot help with that.' : null,
      ...(reasoning && {
        reasoning,
        reasoning_details: [{ type: 'reasoning.text', text: reasoning, signature: 'signed' }],
      }),
      ...(calls.length > 0 && {
        tool_calls: calls.map(({ name, input }) => ({
          id: `call_${++lastId}`,
          type: 'function',
          function: { name, arguments: typeof input === 'string' ? input : JSON.stringify(input) },
        })),
      }),
    };
    const finish_reason = stop === 'truncation' ? 'length' : calls.length > 0 ? 'tool_calls' : 'stop';
    return {
      id: `chatcmpl-${++lastId}`,
      object: 'chat.completion',
      created: 1,
      model,
      choices: [{ index: 0, message, finish_reason }],
      usage: usage && {
        prompt_tokens: usage.input,
        completion_tokens: usage.output,
        total_tokens: usage.input + usage.output,
        prompt_tokens_details: { cached_tokens: usage.cached },
        cost: usage.cost,
      },
    };
  },
  error: (_status, message, code) => ({ error: { message, type: 'invalid_request_error', param: null, code } }),
  errors: {
    badKey: (key) => [401, `Incorrect API key provided: ${key}`, 'invalid_api_key'],
    unknownModel: (model) => [404, `The model \`${model}\` does not exist`, 'model_not_found'],
    contextOverflow: () => [400, "This model's maximum context length is 8192 tokens.", 'context_length_exceeded'],
    rateLimit: () => [429, 'Rate limit reached for tokens per min', 'rate_limit_exceeded'],
    serverError: () => [500, 'The server had an error while processing your request.', null],
    badRequest: (message) => [400, message, null],
  },
};

const anthropic = {
  matches: (path) => path.endsWith('/v1/messages'),
  key: (headers) => headers['x-api-key'],
  read(_path, body) {
    const blockText = (block) => (block.type === 'tool_result' ? textIn(partsOf(block.content)) : (block.text ?? ''));
    return {
      model: body.model,
      system: textIn(partsOf(body.system)),
      messages: body.messages.map(({ role, content }) => ({ role, text: partsOf(content).map(blockText).join('') })),
      pictures: body.messages.flatMap(({ content }) =>
        partsOf(content).flatMap((block) => (block.source ? dataUrl(block.source.media_type, block.source.data) : [])),
      ),
      tools: (body.tools ?? []).map(({ name }) => name),
    };
  },
  fault({ max_tokens, messages }, headers) {
    const blocks = messages.flatMap(({ content }) => partsOf(content));
    const results = blocks.map((block) => block.tool_use_id);
    if (!headers['anthropic-version'] || !max_tokens) return 'anthropic-version and max_tokens are required';
    if (blocks.some(({ type, text }) => type === 'text' && !text.trim())) return 'text blocks must be non-empty';
    if (blocks.some(({ type, signature }) => type === 'thinking' && signature !== 'signed')) return 'invalid signature';
    return (
      blocks.some(({ type, id }) => type === 'tool_use' && !results.includes(id)) && 'a tool_use has no tool_result'
    );
  },
  answer: ({ text, reasoning, calls, stop }, { model }, usage) => ({
    id: `msg_${++lastId}`,
    type: 'message',
    role: 'assistant',
    model,
    content: [
      ...(reasoning ? [{ type: 'thinking', thinking: reasoning, signature: 'signed' }] : []),
      ...(text ? [{ type: 'text', text }] : []),
      ...calls.map(({ name, input }) => ({ type: 'tool_use', id: `toolu_${++lastId}`, name, input })),
    ],
    stop_reason: { truncation: 'max_tokens', refusal: 'refusal' }[stop] ?? (calls.length > 0 ? 'tool_use' : 'end_turn'),
    stop_sequence: null,
    usage: {
      input_tokens: usage.input - usage.cached - (usage.written ?? 0),
      cache_read_input_tokens: usage.cached,
      cache_creation_input_tokens: usage.written ?? 0,
      output_tokens: usage.output,
    },
  }),
  error: (_status, message, type) => ({ type: 'error', error: { type, message } }),
  errors: {
    badKey: () => [401, 'invalid x-api-key', 'authentication_error'],
    unknownModel: (model) => [404, `model: ${model}`, 'not_found_error'],
    contextOverflow: () => [400, 'prompt is too long: 210000 tokens > 200000 maximum', 'invalid_request_error'],
    rateLimit: () => [429, 'Number of request tokens has exceeded your rate limit', 'rate_limit_error'],
    serverError: () => [529, 'Overloaded', 'overloaded_error'],
    badRequest: (message) => [400, message, 'invalid_request_error'],
  },
};

const google = {
  matches: (path) => /\/v1beta\/models\/.+:generateContent$/.test(path),
  key: (headers) => headers['x-goog-api-key'],
  read(path, body) {
    const partText = (part) => (part.thought ? '' : (part.text ?? part.functionResponse?.response.content ?? ''));
    return {
      model: /models\/(.+):/.exec(path)[1],
      system: textIn(body.systemInstruction.parts),
      messages: body.contents.map(({ role, parts }) => ({
        role: role === 'model' ? 'assistant' : role,
        text: parts.map(partText).join(''),
      })),
      pictures: body.contents.flatMap(({ parts }) =>
        parts.flatMap((part) => (part.inlineData ? dataUrl(part.inlineData.mimeType, part.inlineData.data) : [])),
      ),
      tools: (body.tools?.[0].functionDeclarations ?? []).map(({ name }) => name),
    };
  },
  fault({ contents }) {
    const firstCalls = contents.flatMap(({ parts }) => parts.find((part) => part.functionCall) ?? []);
    return (
      firstCalls.some((part) => part.thoughtSignature !== 'signed') && 'Function call is missing a thought_signature'
    );
  },
  answer({ text, reasoning, calls, stop }, { model }, usage) {
    const parts = [
      ...(reasoning ? [{ text: reasoning, thought: true }] : []),
      ...(text ? [{ text }] : []),
      ...calls.map(({ name, input }, index) => ({
        functionCall: { name, args: input },
        ...(index === 0 && { thoughtSignature: 'signed' }),
      })),
    ];
    const finishReason = { truncation: 'MAX_TOKENS', refusal: 'SAFETY' }[stop] ?? 'STOP';
    return {
      candidates: [{ index: 0, finishReason, content: { role: 'model', parts } }],
      modelVersion: model,
      usageMetadata: {
        promptTokenCount: usage.input,
        cachedContentTokenCount: usage.cached,
        candidatesTokenCount: usage.output,
        totalTokenCount: usage.input + usage.output,
      },
    };
  },
  error(code, message, status, retryAfter) {
    const retryInfo = { '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: `${retryAfter}s` };
    return { error: { code, message, status, details: retryAfter ? [retryInfo] : [] } };
  },
  errors: {
    badKey: () => [400, 'API key not valid. Please pass a valid API key.', 'INVALID_ARGUMENT'],
    unknownModel: (model) => [404, `models/${model} is not found for API version v1beta`, 'NOT_FOUND'],
    contextOverflow: () => [
      400,
      'The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).',
      'INVALID_ARGUMENT',
    ],
    rateLimit: () => [429, 'Resource has been exhausted (e.g. check quota).', 'RESOURCE_EXHAUSTED'],
    serverError: () => [503, 'The model is overloaded. Please try again later.', 'UNAVAILABLE'],
    badRequest: (message) => [400, message, 'INVALID_ARGUMENT'],
  },
};

export const FORMATS = { openai, anthropic, google };
