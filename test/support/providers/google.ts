// The Gemini API. Chunks and fields follow @ai-sdk/google's src/google-language-model.ts.
import { dataUrl, firstBroken, piecesOf, schemasIn, textIn, unknownKey } from './wire.ts';

const FIELDS = 'contents systemInstruction tools toolConfig generationConfig safetySettings cachedContent serviceTier';
/** The API's reference for `responseJsonSchema` lists these, `anyOf` among them. Tools are held to the same list. */
const KEYWORDS =
  '$id $defs $ref $anchor type format title description enum items prefixItems minItems maxItems minimum maximum anyOf oneOf properties additionalProperties required propertyOrdering';

const count = (content, kind) => content?.parts.filter((part) => part[kind]).length ?? 0;

export const google = {
  matches: (path) => /\/v1beta\/models\/.+:streamGenerateContent\?alt=sse$/.test(path),
  key: (headers) => headers['x-goog-api-key'],
  read(path, { systemInstruction, contents, tools }) {
    const partText = (part) =>
      part.thought ? '' : (part.text ?? Object.values(part.functionResponse?.response ?? {}).at(-1) ?? '');
    return {
      model: /models\/(.+):/.exec(path)[1],
      system: textIn(systemInstruction.parts),
      messages: contents.map(({ role, parts }) => ({
        role: role === 'model' ? 'assistant' : role,
        text: parts.map(partText).join(''),
      })),
      pictures: contents.flatMap(({ parts }) =>
        parts.flatMap(({ inlineData }) => (inlineData ? dataUrl(inlineData.mimeType, inlineData.data) : [])),
      ),
      tools: (tools?.[0].functionDeclarations ?? []).map(({ name }) => name),
    };
  },
  fault(body) {
    const { contents, tools, generationConfig: config = {} } = body;
    const declared = (tools?.[0].functionDeclarations ?? []).map((tool) => tool.parametersJsonSchema);
    const keyword = [config.responseJsonSchema, ...declared]
      .flatMap(schemasIn)
      .map((schema) => unknownKey(schema, KEYWORDS))
      .find(Boolean);
    const firstCalls = contents.flatMap(({ parts }) => parts.find((part) => part.functionCall) ?? []);
    return firstBroken([
      [
        unknownKey(body, FIELDS) ?? keyword,
        `Invalid JSON payload received. Unknown name "${unknownKey(body, FIELDS) ?? keyword}"`,
      ],
      [config.responseJsonSchema && config.responseMimeType !== 'application/json', 'response_mime_type is required'],
      [
        config.thinkingConfig?.thinkingBudget && config.thinkingConfig.thinkingLevel,
        'You can only set only one of thinking budget and thinking level.',
      ],
      // https://github.com/MayDay-wpf/snow-cli/issues/104
      [
        firstCalls.some((part) => part.thoughtSignature !== 'signed'),
        'Function call is missing a thought_signature in functionCall parts.',
      ],
      [contents.some(({ parts }) => parts.length === 0), 'contents.parts must not be empty.'],
      [
        contents.some((content, at) => count(content, 'functionCall') !== count(contents[at + 1], 'functionResponse')),
        'Please ensure that the number of function response parts is equal to the number of function call parts.',
      ],
    ]);
  },
  events({ text, reasoning, calls, stop }, { version }, usage) {
    // Gemini parses arguments itself, and says so when it cannot.
    const isMalformed = calls.some(({ input }) => typeof input === 'string');
    const parts = [
      ...piecesOf(reasoning).map((piece) => ({ text: piece, thought: true })),
      ...piecesOf(text).map((piece) => ({ text: piece })),
      ...(isMalformed ? [] : calls).map(({ name, input }, index) => ({
        functionCall: { name, args: input },
        ...(index === 0 && { thoughtSignature: 'signed' }),
      })),
    ];
    const finishReason =
      { truncation: 'MAX_TOKENS', refusal: 'SAFETY' }[stop] ?? (isMalformed ? 'MALFORMED_FUNCTION_CALL' : 'STOP');
    const chunk = (part, more, usageMetadata) => ({
      candidates: [{ index: 0, content: { role: 'model', parts: [part] }, ...more }],
      modelVersion: version,
      usageMetadata: { promptTokenCount: usage.input, ...usageMetadata },
    });
    return [
      ...parts.map((part) => chunk(part)),
      chunk(
        { text: '' },
        { finishReason },
        {
          cachedContentTokenCount: usage.cached,
          candidatesTokenCount: usage.output - (usage.reasoning ?? 0),
          thoughtsTokenCount: usage.reasoning,
          totalTokenCount: usage.input + usage.output,
        },
      ),
    ];
  },
  errorEvent: (message) => ({ error: { code: 503, message, status: 'UNAVAILABLE' } }),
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
    noQuota: () => [
      429,
      'Quota exceeded for metric: generate_content_free_tier_requests, limit: 0, model: gemini',
      'RESOURCE_EXHAUSTED',
    ],
    serverError: () => [503, 'The model is overloaded. Please try again later.', 'UNAVAILABLE'],
    badRequest: (message) => [400, message, 'INVALID_ARGUMENT'],
  },
};
