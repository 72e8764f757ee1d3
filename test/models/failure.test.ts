import { expect, test } from 'vitest';
import { failureOf } from '../../drivers/model/provider/failure.ts';

const error = (message, more = {}) => JSON.stringify({ error: { message, ...more } });

test.each([
  [400, error('the request exceeds the available context size, try increasing it'), 'contextOverflow', undefined],
  [413, 'Payload Too Large', 'contextOverflow', undefined],
  [429, error('Rate limit: your context window of tokens per minute is used'), 'outage', 'busy'],
  [429, error('You exceeded your current quota', { code: 'insufficient_quota' }), 'outage', 'denied'],
  [402, error('Insufficient credits'), 'outage', 'denied'],
  [400, error('x/y is not a valid model ID'), 'outage', 'denied'],
  [403, error('Your chosen model requires moderation and your input was flagged'), 'refusal', undefined],
  [400, error('Unsupported parameter: temperature'), 'outage', 'rejected'],
  [502, '<html>Bad Gateway</html>', 'outage', 'busy'],
  [200, error('Provider returned error', { code: 502 }), 'outage', 'busy'],
  [
    200,
    JSON.stringify({ choices: [{ finish_reason: 'error', message: { content: '{"actions":' } }] }),
    'outage',
    'busy',
  ],
  [200, '{"choices":[{"message":{"content":"my context window', 'outage', 'busy'],
])('%i %s is %s (%s)', (status, body, kind, why) => {
  const failure = failureOf(status, {}, body);
  expect([failure.kind, failure.why]).toEqual([kind, why]);
});

test("a model's own words are never taken for an error", () => {
  const body = JSON.stringify({ choices: [{ finish_reason: 'stop', message: { content: 'error: context length' } }] });
  expect(failureOf(200, {}, body)).toBeUndefined();
});

test('a wait is read from seconds, milliseconds, a date or the body', () => {
  const wait = (headers, body = '') => failureOf(429, headers, body).retryAfterMs;
  expect(wait({ 'retry-after': '7' })).toBe(7000);
  expect(wait({ 'retry-after': '7', 'retry-after-ms': '6500' })).toBe(6500);
  expect(wait({ 'retry-after': 'Fri, 01 Jan 2100 00:00:00 GMT' }) / (Date.UTC(2100, 0) - Date.now())).toBeCloseTo(1);
  expect(wait({}, error('quota', { details: [{ retryDelay: '37.5s' }] }))).toBe(37_500);
  expect(wait({ 'retry-after': 'soon' })).toBe(0);
});
