import { describe, expect, test } from 'vitest';
import { driverEnvNames } from '../../match/profile/environment.ts';
import { fingerprint, playerRecord } from '../../match/profile/fingerprint.ts';
import { parseProfile, profileOfChallenger } from '../../match/profile/read.ts';
import { effectiveCapabilities } from '../../match/profile/schema.ts';
import { playerDocument } from '../experiments/fixtures.ts';
import { modelProfile } from '../models/profiles.ts';
import { meerkat } from '../support/server.ts';

const model = { provider: 'openai', name: 'sol-1' };
const reading = (spec) => () => parseProfile(JSON.stringify(playerDocument('sol', spec)), 'file');

test.each([
  [
    'spec.capabilities.structuredOutput',
    { model, capabilities: { thinking: 'thinking-out-loud', structuredOutput: 'native' } },
  ],
  ['spec.capabilities.includeSchema', { model, capabilities: { structuredOutput: 'prompted', includeSchema: false } }],
  ['spec.capabilities.coordinateScale', { model, capabilities: { locations: 'normalised' } }],
  ['spec.capabilities.coordinateScale', { model, capabilities: { locations: 'normalised', coordinateScale: 0 } }],
  ['spec.capabilities.coordinateScale', { model, capabilities: { coordinateScale: 1000 } }],
  ['spec.model', {}],
  ['spec.model', { model, policy: 'idle' }],
  ['spec.modalities', { model, modalities: ['text'], capabilities: { locations: 'set-of-marks' } }],
  ['spec.capabilities.usageLimits.costUsd', { model, capabilities: { usageLimits: { costUsd: 5 } } }],
  ['spec.model.apiKeyEnv', { model: { ...model, apiKeyEnv: 'MEERKAT_TOKEN' } }],
  ['spec.model.baseUrl', { model: { ...model, baseUrl: 'http://me:secret@127.0.0.1/v1' } }],
])('a broken rule names %s', (field, spec) => {
  expect(reading(spec)).toThrow(`file:1: ${field}: `);
});

test('a key pasted into apiKeyEnv is refused, and not repeated', () => {
  const read = reading({ model: { ...model, apiKeyEnv: 'AIzaSyPasted' } });
  expect(read).toThrow(
    /^file:1: spec.model.apiKeyEnv: write the name of an environment variable in capitals, not the key$/,
  );
});

test.each([
  [{}, {}, undefined],
  [{ imageSize: { width: 200, height: 100 } }, {}, { width: 200, height: 100 }],
  [{}, { modalities: ['text', 'image'] }, { width: 768, height: 576 }],
  [{ locations: 'set-of-marks' }, {}, { width: 768, height: 576 }],
  [{ imageSize: { width: 200, height: 100 } }, { modalities: ['text'] }, undefined],
])('with %j and %j the picture is %j', (capabilities, spec, size) => {
  expect(effectiveCapabilities(modelProfile(capabilities, {}, spec)).imageSize).toEqual(size);
});

describe('the fingerprint', () => {
  const plain = fingerprint(modelProfile());

  test('is the same from one release to the next', () => {
    expect(plain).toBe('f699d0f0e010c6b3359de7e553a4e768215e74502693120045ffb4e30779bf5f');
  });

  test.each(
    Object.entries({
      identity: modelProfile({}, {}, { identity: { displayName: 'Other', openSource: true }, credentials: 'key' }),
      usageLimits: modelProfile({ usageLimits: { totalTokens: 5 } }),
      'defaults spelled out': modelProfile({
        locations: 'absolute',
        observationRetention: 3,
        modelSettings: { extraBody: {} },
      }),
      transport: modelProfile({ modelSettings: { timeout: 5, extraHeaders: { 'X-Title': 'a' } } }),
      routing: modelProfile(
        { modelSettings: { extraBody: { provider: { order: ['a'] } } } },
        { provider: 'vllm', baseUrl: 'http://127.0.0.1:1', apiKeyEnv: 'OTHER' },
      ),
      caching: modelProfile({ modelSettings: { promptCaching: false, extraBody: { prompt_cache_key: 'a' } } }),
      storage: modelProfile({ modelSettings: { extraBody: { store: true, metadata: { run: 1 } } } }),
      billing: modelProfile(
        { modelSettings: { extraBody: { serviceTier: 'flex' } } },
        { prices: { input: 1, output: 2 } },
      ),
      'response metadata': modelProfile({ modelSettings: { extraBody: { logprobs: true } } }),
    }),
  )('ignores %s', (_name, profile) => {
    expect(fingerprint(profile)).toBe(plain);
  });

  test('ignores key order', () => {
    const withBody = (extraBody) => fingerprint(modelProfile({ modelSettings: { extraBody } }));
    expect(withBody({ a: 1, b: { c: 2, d: 3 } })).toBe(withBody({ b: { d: 3, c: 2 }, a: 1 }));
  });

  test("differs with the model's name and with each capability", () => {
    const changes = [
      {},
      { playerName: 'luna' },
      { structuredOutput: 'none' },
      { structuredOutput: 'none', thinking: 'thinking-out-loud' },
      { includeSchema: false },
      { imageSize: { width: 768, height: 576 } },
      { imageSize: { width: 768, height: 577 } },
      { tokensPerImage: 1 },
      { observationRetention: 0 },
      { locations: 'set-of-marks' },
      { locations: 'normalised', coordinateScale: 1 },
      { locations: 'normalised', coordinateScale: 1000 },
      { generateFeedback: false },
      { stepsPerTurn: 1 },
      { modelSettings: { temperature: 0 } },
      { modelSettings: { reasoningBudget: 2048 } },
      { modelSettings: { extraBody: { min_p: 0.1 } } },
    ];
    const profiles = [...changes.map((change) => modelProfile(change)), modelProfile({}, { name: 'sol-2' })];
    expect(new Set(profiles.map(fingerprint)).size).toBe(profiles.length);
  });

  test('is what `meerkat fingerprint` prints', async () => {
    const { stdout: printed } = await meerkat(['fingerprint', 'examples/player.yaml']);
    expect(printed).toBe(`${fingerprint(await profileOfChallenger('examples/player.yaml'))}\n`);
  });
});

test('a record holds identity and full capabilities, but no address or header', () => {
  const record = playerRecord(
    modelProfile(
      { usageLimits: { requests: 9 }, modelSettings: { extraHeaders: { 'X-Gateway': 'private' } } },
      { baseUrl: 'http://127.0.0.1:1/private' },
      { identity: { displayName: 'Sol' } },
    ),
  );
  expect(record).toMatchObject({
    name: 'sol',
    model: 'sol-1',
    identity: { displayName: 'Sol' },
    capabilities: { thinking: 'inner-monologue', usageLimits: { requests: 9 } },
  });
  expect(JSON.stringify(record)).not.toContain('private');
});

describe('a challenger', () => {
  test('is a policy, a provider and model, or a file', async () => {
    expect((await profileOfChallenger(' Scripted ')).spec).toMatchObject({ policy: 'scripted' });
    expect((await profileOfChallenger('OpenRouter/openai/gpt-x:nitro')).spec).toMatchObject({
      model: { provider: 'openrouter', name: 'openai/gpt-x:nitro' },
      capabilities: { playerName: 'openrouter/openai/gpt-x:nitro' },
    });
    expect((await profileOfChallenger('examples/player.yaml')).spec.model.name).toBe('sol-1');
  });

  test('that is none of them is told what would work', async () => {
    await expect(profileOfChallenger('z-ai/glm')).rejects.toThrow('Through OpenRouter it is openrouter/z-ai/glm');
    await expect(profileOfChallenger('scriptd')).rejects.toThrow('(scripted, planner, random, idle)');
    await expect(profileOfChallenger('openai/missing.yaml')).rejects.toThrow('there is no such file');
  });

  test("needs its own provider's key and no other", async () => {
    const keysOf = async (text) =>
      driverEnvNames(await profileOfChallenger(text)).filter((name) => name.endsWith('KEY'));
    expect(await keysOf('anthropic/claude-y')).toEqual(['ANTHROPIC_API_KEY']);
    expect(await keysOf('examples/player.yaml')).toEqual(['SOL_KEY']);
    expect(await keysOf('scripted')).toEqual([]);
  });
});

test('a profile with no prompt of its own keeps its released fingerprint; one with a prompt has it recorded', () => {
  expect(fingerprint(modelProfile())).toBe('f699d0f0e010c6b3359de7e553a4e768215e74502693120045ffb4e30779bf5f');
  const long = 'Be bold. '.repeat(2000);
  const prompts = [
    {},
    { instructions: 'Be bold.' },
    { systemPrompt: 'Be bold.' },
    { instructions: long },
    { instructions: `${long}!` },
  ];
  const records = prompts.map((capabilities) => playerRecord(modelProfile(capabilities)));
  expect(new Set(records.map((record) => record.fingerprint)).size).toBe(prompts.length);
  const forms = ['NFC', 'NFD'].map((form) => fingerprint(modelProfile({ instructions: 'café'.normalize(form) })));
  expect(forms[0]).toBe(forms[1]);
  expect(records[1].capabilities.instructions).toBe('Be bold.');
  expect(records[3].capabilities.instructions).toMatch(/^Be bold\..{1,500} \[cut; SHA-256 \w{64}\]$/);
});
