import { expect, test } from 'vitest';
import { failureOf } from '../../drivers/model/provider/failure.ts';

const error = (message, more = {}) => JSON.stringify({ error: { message, ...more } });

test.each([
  [400, error('the request exceeds the available context size, try increasing it'), 'contextOverflow'],
  [400, error('Provider returned error', { metadata: { raw: 'prompt is too long' } }), 'contextOverflow'],
  [413, 'Payload Too Large', 'contextOverflow'],
  [200, error('Too long', { code: 'context_length_exceeded' }), 'contextOverflow'],
  [500, JSON.stringify({ error: "error parsing tool call: raw='my context window'" }), 'parseFailure'],
  [500, error('Failed to parse input at pos 13: moderation'), 'parseFailure'],
  [400, error('Failed to call a function.', { code: 'tool_use_failed' }), 'parseFailure'],
  [200, error('Failed to call a function.', { code: 'tool_use_failed', status_code: 400 }), 'parseFailure'],
  [403, error('Your chosen model requires moderation and your input was flagged'), 'refusal'],
  [400, error('The prompt triggered our content management policy'), 'refusal'],
  [500, error('failed to allocate KV cache for context size 8192'), 'busy'],
  [503, error('The moderation service is down: credit balance unknown'), 'busy'],
  [429, error('Rate limit: your context window of tokens per minute is used'), 'busy'],
  [429, error('Quota exceeded, limit: 250'), 'busy'],
  [502, '<html>Bad Gateway</html>', 'busy'],
  [200, error('Provider returned error: context size', { code: 502 }), 'busy'],
  [200, error('Overloaded', { type: 'overloaded_error' }), 'busy'],
  [403, error('account flagged'), 'denied'],
  [401, error('This key is not for that context window'), 'denied'],
  [429, error('You exceeded your current quota', { code: 'insufficient_quota' }), 'denied'],
  [429, error('Quota exceeded for metric: requests, limit: 0, model: gemini'), 'denied'],
  [402, error('Insufficient credits'), 'denied'],
  [400, error('x/y is not a valid model ID'), 'denied'],
  [400, error('Unsupported parameter: temperature'), 'rejected'],
  [400, error('Bad request', { failed_generation: 'my context window is full' }), 'rejected'],
])('%i %s is %s', (status, body, cause) => {
  const { kind, why } = failureOf(status, {}, body);
  expect(why ?? kind).toBe(cause);
});

test('a wait is read from seconds, milliseconds, a date or the body', () => {
  const wait = (headers, body = '') => failureOf(429, headers, body).retryAfterMs;
  expect(wait({ 'retry-after': '7' })).toBe(7000);
  expect(wait({ 'retry-after': '7', 'retry-after-ms': '6500' })).toBe(6500);
  expect(wait({ 'retry-after': 'Fri, 01 Jan 2100 00:00:00 GMT' }) / (Date.UTC(2100, 0) - Date.now())).toBeCloseTo(1);
  expect(wait({}, error('quota', { details: [{ retryDelay: '37.5s' }] }))).toBe(37_500);
  expect(wait({ 'retry-after': 'soon' })).toBe(0);
});
