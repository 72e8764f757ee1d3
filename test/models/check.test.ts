import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { checkProfile } from '../../drivers/model/check/index.ts';
import position from '../../drivers/model/check/position.json' with { type: 'json' };
import { PROVIDERS } from '../../match/profile/providers.ts';
import { profileOfChallenger } from '../../match/profile/read.ts';
import { KEY, PRICES, saying, standIn, startProviders } from '../support/providers/index.ts';
import { meerkat, scratchDirectory } from '../support/server.ts';
import { modelProfile } from './profiles.ts';
import { ending, script } from './seating.ts';

let reply;
const providers = await startProviders({ reply: (request) => reply(request) });
const { env, requests } = providers;
afterAll(providers.close);
beforeEach(() => {
  reply = standIn;
  requests.length = 0;
});

const HOSTED = ['openai', 'openrouter', 'anthropic', 'google'];
/** Gives the result of a check that passes, and throws the problem of one that fails. */
async function passed(profile, given = env) {
  const result = await checkProfile(profile, given);
  if (result.problem) throw new Error(result.problem);
  return result;
}
const check = async (challenger, more = {}) => passed(await profileOfChallenger(challenger), { ...env, ...more });

/** The body of the request that a profile with these settings sends. */
async function sent(provider, modelSettings, name = 'sol-1') {
  await passed(modelProfile({ modelSettings }, { provider, name }), env);
  return requests.at(-2).body;
}

test("the tests' environment sends every provider to loopback", () => {
  expect(Object.values(PROVIDERS).map(({ baseUrlEnv }) => new URL(env[baseUrlEnv]).origin)).toEqual(
    Object.keys(PROVIDERS).map(() => providers.url),
  );
});

test.each(Object.entries(PROVIDERS))('%s is called in its own format', async (provider, { wire }) => {
  await check(`${provider}/sol-1`);
  expect(requests).toMatchObject([{ wire, model: 'sol-1' }, { last: position.city.text }]);
});

test.each(HOSTED)('%s: a missing key, a wrong key and an unknown model are each named', async (provider) => {
  const [keyEnv] = PROVIDERS[provider].keyEnvs;
  await expect(check(`${provider}/sol-1`, { [keyEnv]: ' ' })).rejects.toThrow(`sol-1 needs a key; set ${keyEnv}`);
  expect(requests).toEqual([]);

  const { message } = await check(`${provider}/sol-1`, { [keyEnv]: 'a-wrong-key' }).catch((error) => error);
  expect(message).toContain(`the key in ${keyEnv}`);
  expect(message).not.toContain('a-wrong-key');

  await expect(check(`${provider}/unknown-1`)).rejects.toThrow(/HTTP 404.*unknown-1.*check the model's name/);
});

test('a key saved with a line break works, and a policy needs none', async () => {
  await check('openai/sol-1', { OPENAI_API_KEY: `${KEY}\r\n` });
  await check('scripted');
  expect(requests).toHaveLength(2);
});

test('a server that is not running, or is not a provider, is named', async () => {
  const gone = await startProviders();
  await gone.close();
  await expect(check('vllm/sol-1', gone.env)).rejects.toThrow(`no answer from ${gone.url}`);
  reply = () => ({ status: 200, body: { hello: 'world' } });
  await expect(check('vllm/sol-1')).rejects.toThrow('gave no complete answer: {"hello":"world"}');
  await expect(check('openai-compatible/sol-1', { OPENAI_COMPATIBLE_BASE_URL: '' })).rejects.toThrow('has no address');
});

test('a redirect is not followed, so the key goes to one address', async () => {
  reply = () => ({ status: 307, headers: { location: `${providers.url}/v1/chat/completions` }, body: '' });
  await expect(check('openai/sol-1')).rejects.toThrow('HTTP 307');
  expect(requests).toHaveLength(1);
});

test('an https provider is reached through HTTPS_PROXY, and a plain one is not', async () => {
  const tunnels = [];
  const proxy = createServer().on('connect', ({ url }, socket) => {
    tunnels.push(url);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const HTTPS_PROXY = `http://127.0.0.1:${proxy.address().port}`;
  const { host } = new URL(providers.url);
  await check('openai/sol-1', { HTTPS_PROXY });
  await expect(check('openai/sol-1', { HTTPS_PROXY, OPENAI_BASE_URL: `https://${host}` })).rejects.toThrow('403');
  proxy.close();
  expect(tunnels).toEqual([host]);
});

test('a model that takes no picture, or too short a prompt, is found out; a busy provider is tried again', async () => {
  reply = (request) =>
    request.pictures.length > 0 ? { fail: 'badRequest', detail: 'no images' } : { fail: 'contextOverflow' };
  await expect(passed(modelProfile({ imageSize: { width: 64, height: 64 } }), env)).rejects.toThrow('no images');
  await expect(check('openai/sol-1')).rejects.toThrow('maximum context length');
  reply = script({ fail: 'serverError' }, standIn);
  expect((await check('openai/sol-1')).usage).toMatchObject({ calls: 2, failures: { outage: 1 } });
});

test("model settings reach each provider in the provider's spelling", async () => {
  const common = { temperature: 0.5, topK: 5, maxTokens: 900, stopSequences: ['END'] };
  expect(await sent('openai', { maxTokens: 900, reasoningEffort: 'high' })).toMatchObject({
    max_output_tokens: 900,
    reasoning: { effort: 'high' },
    store: false,
  });
  expect(await sent('vllm', { ...common, presencePenalty: 1, frequencyPenalty: -1 })).toMatchObject({
    temperature: 0.5,
    top_k: 5,
    max_tokens: 900,
    stop: ['END'],
    presence_penalty: 1,
    frequency_penalty: -1,
  });
  expect(await sent('anthropic', common)).toMatchObject({
    temperature: 0.5,
    top_k: 5,
    max_tokens: 900,
    stop_sequences: ['END'],
  });
  expect(
    (await sent('google', { ...common, extraBody: { generationConfig: { candidateCount: 1 } } })).generationConfig,
  ).toEqual({
    temperature: 0.5,
    topK: 5,
    maxOutputTokens: 900,
    stopSequences: ['END'],
    candidateCount: 1,
  });
  await sent('openrouter', { extraHeaders: { 'X-Title': 'spring' } });
  expect(requests.at(-1).headers['x-title']).toBe('spring');
});

test('a reasoning budget is sent where a provider has one, and refused elsewhere', async () => {
  const budget = { reasoningBudget: 2048 };
  expect((await sent('anthropic', budget)).thinking).toEqual({ type: 'enabled', budget_tokens: 2048 });
  expect((await sent('google', budget)).generationConfig.thinkingConfig).toEqual({
    thinkingBudget: 2048,
    includeThoughts: true,
  });
  expect((await sent('openrouter', budget)).reasoning).toEqual({ max_tokens: 2048 });
  await expect(sent('openai', budget)).rejects.toThrow('use reasoningEffort');
  await expect(sent('openrouter', { ...budget, reasoningEffort: 'low' })).rejects.toThrow('not both');
});

test("Anthropic's models are asked to cache, directly or through OpenRouter, unless told not to", async () => {
  const cache_control = { type: 'ephemeral' };
  expect(await sent('anthropic', {})).toMatchObject({
    system: [{ cache_control }],
    messages: [{ content: [{ cache_control }] }],
  });
  expect((await sent('openrouter', {}, 'anthropic/claude-y')).messages[0].content).toMatchObject([{ cache_control }]);
  expect(JSON.stringify(await sent('anthropic', { promptCaching: false }))).not.toContain('cache_control');
});

const CURRENT_MODELS = [
  ['openai', 'gpt-5.6', { reasoningEffort: 'high', temperature: 0.7 }],
  ['openai', 'gpt-6.2-sol', {}],
  ['openai', 'gpt-9-not-yet-listed', { reasoningEffort: 'low' }],
  ['anthropic', 'claude-sonnet-4-5', { reasoningBudget: 2048, temperature: 0.7 }],
  ['anthropic', 'claude-opus-5-6', { reasoningEffort: 'high' }],
  ['google', 'gemini-3.8-flash', { reasoningEffort: 'high' }],
  ['openrouter', 'anthropic/claude-sonnet-4-5', { reasoningBudget: 2048 }],
  ['openai-compatible', 'gpt-oss', {}],
];

test.each(CURRENT_MODELS)(
  '%s/%s is refused nothing, and gets its reasoning back, in either mode',
  async (provider, name, modelSettings) => {
    const thinking = (answer) => (request) => ({ ...answer(request), reasoning: 'A thought.' });
    const misnamed = () => ({ calls: [{ name: 'no such tool', input: { a: 1 } }] });
    for (const structuredOutput of ['tool', 'native']) {
      reply = script(
        ...[standIn, ...(structuredOutput === 'tool' ? [misnamed, () => ({})] : []), standIn].map(thinking),
      );
      await passed(modelProfile({ structuredOutput, modelSettings }, { provider, name }));
      expect(JSON.stringify(requests.at(-1).body)).toContain('A thought.');
    }
    expect(requests.flatMap(({ refusal }) => refusal ?? [])).toEqual([]);
  },
);

test.each([
  [
    'prose to every call',
    'vllm',
    { text: 'I would found a city.' },
    /parseFailure: it calls no tool.*structuredOutput/,
  ],
  ['an overflow', 'llamacpp', { fail: 'contextOverflow' }, /contextOverflow.*--ctx-size/],
  ['a key with no quota', 'google', { fail: 'noQuota' }, /limit: 0.*credit or quota/],
  ['answers that are cut off', 'openai', { text: 'Well', stop: 'truncation' }, /truncation.*maxTokens/],
  ['a provider that stays down', 'anthropic', { fail: 'serverError' }, /HTTP 529.*try again later/],
  [
    'a prompt that is cut silently',
    'ollama',
    { usage: { input: 2050, output: 9 } },
    /only 2050 tokens.*OLLAMA_CONTEXT_LENGTH/,
  ],
])('%s fails the check, which says what to change', async (_, provider, answer, problem) => {
  reply = () => answer;
  await expect(check(`${provider}/sol-1`)).rejects.toThrow(problem);
});

test('a model that moves at once is still shown a result before it passes', async () => {
  reply = ending;
  expect(await check('openai/sol-1')).toMatchObject({ lookedUp: false, usage: { calls: 2 } });
  reply = (request) => saying(request, { lookups: [{ type: 'observe' }] });
  await expect(check('openai/sol-1')).rejects.toThrow('made no move');
});

test("a late turn's estimate is within a tenth of a real tokenizer's count", async () => {
  reply = (request) => ({ ...standIn(request), usage: null });
  const { usage } = await check('vllm/sol-1');
  const counted = requests
    .map(({ system, messages, body }) =>
      countTokens([system, ...messages.map(({ text }) => text), JSON.stringify(body.tools)].join('')),
    )
    .reduce((a, b) => a + b);
  expect(usage.estimatedCalls).toBe(2);
  expect(Math.abs(usage.inputTokens / counted - 1)).toBeLessThan(0.1);
});

test('instructions are added to the system prompt, and systemPrompt takes its place', async () => {
  const systemOf = async (capabilities) => {
    await passed(modelProfile(capabilities));
    return requests.at(-1).system;
  };
  const usual = await systemOf({});
  expect(await systemOf({ instructions: 'Be bold. {{goal}} $&' })).toBe(
    `${usual}\n\n## Instructions\n\nBe bold. {{goal}} $&`,
  );
  const everyPart = ['goal', 'reading', 'actions', 'game', 'role', 'answer'].map((part) => `{{${part}}}`).join('\n\n');
  expect(await systemOf({ systemPrompt: everyPart })).toBe(usual);
  expect(await systemOf({ systemPrompt: 'Win.\n{{ Goal }}' })).toMatch(/^Win.\n## The goal[^#]*$/);
  expect(() => modelProfile({ systemPrompt: '{{manual}}' })).toThrow('{{manual}} is no part of the manual');
});

test('meerkat check reports each profile, fails if one does, and with a result file pays once', async () => {
  const scratch = await scratchDirectory();
  const MEERKAT_PROFILE = JSON.stringify(modelProfile({}, { provider: 'google', prices: PRICES }));
  const stored = () =>
    meerkat(['check', '--result-file', `${scratch}/check.json`], { env: { ...env, MEERKAT_PROFILE } });
  const [first, again] = [await stored(), await stored()];
  const other = await meerkat(['check', 'idle', '--result-file', `${scratch}/check.json`]);
  await rm(scratch, { recursive: true });
  expect(other.stdout).toMatch(/^idle can play/);
  expect(first).toMatchObject({ code: 0, stdout: again.stdout });
  expect(first.stdout).toMatch(
    /^sol can play: it made a lookup.* 2 calls, 2000 tokens in \(800 cached\), 100 out.* s, \$0.0053\n$/,
  );
  expect(providers.bill(() => true)).toBeCloseTo(0.00534, 9);

  const { code, stdout } = await meerkat(['check', 'scripted', 'google/unknown', '--json'], { env });
  expect([code, JSON.parse(stdout).map(({ problem }) => problem)]).toEqual([
    1,
    [undefined, expect.stringContaining('HTTP 404')],
  ]);
});
