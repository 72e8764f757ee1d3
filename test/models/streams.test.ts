import { setTimeout as sleep } from 'node:timers/promises';
import { createAnthropic } from '@ai-sdk/anthropic';
import { createGoogle } from '@ai-sdk/google';
import { createOpenAI } from '@ai-sdk/openai';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { afterAll, expect, test } from 'vitest';
import { connect } from '../../drivers/model/provider/connection.ts';
import { textOf, toolCallsOf } from '../../drivers/model/reply.ts';
import { KEY, startProviders } from '../support/providers/index.ts';
import { modelProfile } from './profiles.ts';
import { ending, playOut } from './seating.ts';

let planned;
const providers = await startProviders({ reply: () => planned });
afterAll(providers.close);

const prompt = [
  { role: 'system', content: 'Play.' },
  { role: 'user', content: [{ type: 'text', text: 'Now.' }] },
];
const CALLS = [
  { name: 'city', input: { id: 7 } },
  { name: 'move', input: { actions: [{ type: 'say', text: '你好 🦦' }] } },
];
const callsIn = (parts) => parts.map(({ toolName, input }) => ({ name: toolName, input: JSON.parse(input) }));

async function called(provider, silenceSeconds = 60) {
  const { model, capabilities } = modelProfile({}, { provider }).spec;
  const connection = await connect(model, capabilities.modelSettings, providers.env);
  const options = { silenceSeconds, beforeSending: async () => {}, onProgress: () => {} };
  return connection.call({ prompt }, options).finally(connection.close);
}

const at = (path) => ({ baseURL: providers.url + path, apiKey: KEY });

test.each([
  ['openai', createOpenAI(at('/v1')).responses('sol-1')],
  ['openrouter', createOpenAICompatible({ name: 'chat', ...at('/api/v1') }).chatModel('sol-1')],
  ['anthropic', createAnthropic(at('/v1'))('sol-1')],
  ['google', createGoogle(at('/v1beta'))('sol-1')],
])("%s's stream means the same to the driver as to the SDK's own stream reader", async (provider, sdk) => {
  const usage = { input: 1000, cached: 400, output: 90, reasoning: 60 };
  planned = { reasoning: 'Hm, the west.', text: 'Go west 🧭', calls: CALLS, usage };
  const parts = await Array.fromAsync((await sdk.doStream({ prompt })).stream);
  const joined = (kind) => parts.flatMap(({ type, delta }) => (type === `${kind}-delta` ? delta : [])).join('');
  const { inputTokens, outputTokens } = parts.at(-1).usage;
  expect(parts.filter(({ type }) => type === 'error')).toEqual([]);
  expect({
    reasoning: joined('reasoning'),
    text: joined('text'),
    calls: callsIn(parts.filter(({ type }) => type === 'tool-call')),
    usage: {
      input: inputTokens.total,
      cached: inputTokens.cacheRead,
      output: outputTokens.total,
      reasoning: outputTokens.reasoning,
    },
  }).toEqual(planned);

  const { answer, replies } = await called(provider);
  const { input, cacheRead: cached, output, reasoning } = replies[0].usage;
  expect({
    reasoning: textOf(answer, 'reasoning'),
    text: textOf(answer),
    calls: callsIn(toolCallsOf(answer)),
    usage: { input, cached, output, reasoning },
  }).toEqual(planned);
  expect(replies[0].model).toBe('sol-1-0704');
});

const whole = (fields) =>
  CALLS.map(({ name, input }, index) => ({ ...fields(index), function: { name, arguments: JSON.stringify(input) } }));
const streamOf = (calls) => ({
  status: 200,
  headers: { 'content-type': 'text/event-stream; charset=utf-8' },
  body: `${calls.map((call) => `data: ${JSON.stringify({ choices: [{ delta: { tool_calls: [call] } }] })}\r\n\r\n`).join('')}data: [DONE]\n\n`,
});
const unstreamed = (tool_calls, usage) => ({
  status: 200,
  body: { choices: [{ message: { tool_calls }, finish_reason: 'stop' }], usage },
});

test.each([
  ['numbers every call 0', streamOf(whole((index) => ({ index: 0, id: `call${index}` })))],
  ['gives calls no number and no id', streamOf(whole(() => ({})))],
  ['gives every call one id', streamOf(whole((index) => ({ index, id: 'call' })))],
  ['does not stream', unstreamed(whole(() => ({})))],
  [
    'sends arguments as objects',
    unstreamed(CALLS.map(({ name, input }) => ({ function: { name, arguments: input } }))),
  ],
  [
    'states nonsense for its usage',
    unstreamed(
      whole(() => ({})),
      { prompt_tokens: 'many', completion_tokens: -1 },
    ),
  ],
])('a server that %s is understood', async (_, answer) => {
  planned = answer;
  const calls = toolCallsOf((await called('vllm')).answer);
  expect(callsIn(calls)).toEqual(CALLS);
  expect(new Set(calls.map(({ toolCallId }) => toolCallId)).size).toBe(2);
});

test.each(['openai', 'openrouter', 'anthropic', 'google'])(
  '%s: an answer that stops half-way is billed and never played',
  async (provider) => {
    for (const [fail, why] of [
      ['cut', 'busy'],
      ['errorEvent', 'busy'],
      ['stall', 'hang'],
    ]) {
      planned = {
        fail,
        reasoning: 'A thought that goes on for a good while, and then some more.',
        calls: CALLS.slice(0, 1),
      };
      const { answer, failure, replies } = await called(provider, fail === 'stall' ? 1 : 60);
      expect([answer, failure.why]).toEqual([undefined, why]);
      expect(replies).toMatchObject([{ isBilled: true, written: expect.stringMatching(/^A thought/) }]);
    }
  },
);

test('a model that keeps writing may think for longer than its timeout and its deadline', async () => {
  const reply = (request) => ({ ...ending(request), reasoning: 'Hmm.'.repeat(60), pace: () => sleep(100) });
  const capabilities = { modelSettings: { timeout: 4 } };
  const { slow } = await playOut({ slow: { reply, capabilities } }, { turns: 1, turnDeadlineSeconds: 5 });
  expect(slow.usage.latencyMs).toBeGreaterThan(5000);
  expect([slow.row.dnf, slow.usage.calls, slow.usage.failures]).toEqual([false, 1, {}]);
});
