import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { preflight } from '../../drivers/model/index.ts';
import { PROVIDERS } from '../../match/profile/providers.ts';
import { profileOfChallenger } from '../../match/profile/read.ts';
import { KEY, standIn, startProviders } from '../support/providers/index.ts';
import { modelProfile } from './profiles.ts';

let reply;
const providers = await startProviders({ reply: (request) => reply(request) });
const { env, requests } = providers;
afterAll(providers.close);
beforeEach(() => {
  reply = standIn;
  requests.length = 0;
});

const HOSTED = ['openai', 'openrouter', 'anthropic', 'google'];
const check = async (challenger, more = {}) => preflight(await profileOfChallenger(challenger), { ...env, ...more });

/** The body of the request that a profile with these settings sends. */
async function sent(provider, modelSettings, name = 'sol-1') {
  await preflight(modelProfile({ modelSettings }, { provider, name }), env);
  return requests.at(-1).body;
}

test("the tests' environment sends every provider to loopback", () => {
  expect(Object.values(PROVIDERS).map(({ baseUrlEnv }) => env[baseUrlEnv])).toEqual(
    Object.keys(PROVIDERS).map(() => providers.url),
  );
});

test.each(Object.entries(PROVIDERS))('%s is called in its own format', async (provider, { wire }) => {
  await check(`${provider}/sol-1`);
  expect(requests).toMatchObject([{ wire, model: 'sol-1' }]);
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
  expect(requests).toHaveLength(1);
});

test('a server that is not running, or is not a provider, is named', async () => {
  const gone = await startProviders();
  await gone.close();
  await expect(check('vllm/sol-1', gone.env)).rejects.toThrow(`no answer from ${gone.url}`);
  reply = () => ({ status: 200, body: { hello: 'world' } });
  await expect(check('vllm/sol-1')).rejects.toThrow('not an exchange in the openai format');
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

test('a model that takes no picture, or too short a prompt, is found out; a busy provider is not held against it', async () => {
  reply = (request) =>
    request.pictures.length > 0 ? { fail: 'badRequest', detail: 'no images' } : { fail: 'contextOverflow' };
  await expect(preflight(modelProfile({ imageSize: { width: 64, height: 64 } }), env)).rejects.toThrow('no images');
  await expect(check('openai/sol-1')).rejects.toThrow('maximum context length');
  reply = () => ({ fail: 'serverError' });
  await expect(check('openai/sol-1')).resolves.toBeUndefined();
});

test("model settings reach each provider in the provider's spelling", async () => {
  const common = { temperature: 0.5, topK: 5, maxTokens: 900, stopSequences: ['END'] };
  expect(await sent('openai', { maxTokens: 900, seed: 3, topP: 0.9, reasoningEffort: 'high' })).toMatchObject({
    max_completion_tokens: 900,
    seed: 3,
    top_p: 0.9,
    reasoning_effort: 'high',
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
  expect((await sent('google', budget)).generationConfig.thinkingConfig).toEqual({ thinkingBudget: 2048 });
  expect((await sent('openrouter', budget)).reasoning).toEqual({ max_tokens: 2048 });
  await expect(sent('openai', budget)).rejects.toThrow('use reasoningEffort');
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
