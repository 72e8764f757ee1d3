// What the stand-ins share. Each provider's file says how its requests read, what it refuses, and how it streams.

let lastId = 0;
export const newId = (prefix) => `${prefix}${++lastId}`;

export const partsOf = (content) => (typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []));
export const textIn = (content) =>
  partsOf(content)
    .map((part) => part.text ?? '')
    .join('');
export const dataUrl = (type, base64) => `data:${type};base64,${base64}`;
export const bearerKey = (headers) => headers.authorization?.replace(/^Bearer /, '');
export const argumentsOf = ({ input }) => (typeof input === 'string' ? input : JSON.stringify(input));

/** A text in the pieces that a stream would bring: about a token each, and longer ones for a very long text. */
export const piecesOf = (text = '') =>
  text.match(new RegExp(`.{1,${Math.max(4, Math.ceil(text.length / 2000))}}`, 'gsu')) ?? [];

/** A signature holds only for the text that it was made for. */
export const signatureOf = (text) => `signed-${text.length}`;

export const TOOL_NAME = /^[\w-]{1,64}$/;

/** The first key of the object that is not among the known ones. */
export const unknownKey = (object, known) => Object.keys(object).find((key) => !known.split(' ').includes(key));

/** Every schema within a JSON Schema, itself included. */
export function schemasIn(schema) {
  if (!schema) return [];
  const { properties = {}, items, anyOf = [], oneOf = [] } = schema;
  return [schema, ...[...Object.values(properties), items, ...anyOf, ...oneOf].flatMap(schemasIn)];
}

/** The message of the first `[isBroken, message]` that is. */
export const firstBroken = (rules) => rules.find(([isBroken]) => isBroken)?.[1];

export const OPENAI_ERRORS = {
  error: (_status, message, code) => ({ error: { message, type: 'invalid_request_error', param: null, code } }),
  errors: {
    badKey: (key) => [401, `Incorrect API key provided: ${key}`, 'invalid_api_key'],
    unknownModel: (model) => [404, `The model \`${model}\` does not exist`, 'model_not_found'],
    contextOverflow: () => [400, "This model's maximum context length is 8192 tokens.", 'context_length_exceeded'],
    rateLimit: () => [429, 'Rate limit reached for tokens per min', 'rate_limit_exceeded'],
    noQuota: () => [429, 'You exceeded your current quota', 'insufficient_quota'],
    serverError: () => [500, 'The server had an error while processing your request.', null],
    badRequest: (message) => [400, message, null],
  },
};
