import { rm } from 'node:fs/promises';
import * as fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { openAiUsage } from '../../drivers/model/provider/openai-usage.ts';
import { NO_USAGE, spendOf, withCall } from '../../drivers/model/spending.ts';
import { costText } from '../../match/usage.ts';
import { usageSchema } from '../../seat/report.ts';
import { experimentDocument, playerDocument, writeDocuments } from '../experiments/fixtures.ts';
import { PRICES, saying, standIn, startProviders } from '../support/providers/index.ts';
import { meerkat, scratchDirectory } from '../support/server.ts';
import { ending, ofKind, playOut, script } from './seating.ts';

const spendFor = (usage, prices = undefined) =>
  spendOf(
    { usage: openAiUsage(usage), written: 'abc', isComplete: true },
    { prices, usage: NO_USAGE, estimatedInput: 777 },
  );

test.each([
  [
    'beside the output',
    { completion_tokens: 100, completion_tokens_details: { reasoning_tokens: 8900 }, total_tokens: 10_000 },
  ],
  ['beside it, with no total', { completion_tokens: 100, completion_tokens_details: { reasoning_tokens: 8900 } }],
  ['only in the total', { completion_tokens: 100, total_tokens: 10_000 }],
  [
    'within the output',
    { completion_tokens: 9000, completion_tokens_details: { reasoning_tokens: 8900 }, total_tokens: 10_000 },
  ],
  ['in strings', { completion_tokens: '9000', total_tokens: null }],
])('reasoning that is listed %s is counted once', (_, usage) => {
  expect(spendFor({ prompt_tokens: 1000, ...usage })).toMatchObject({
    inputTokens: 1000,
    outputTokens: 9000,
    estimated: undefined,
  });
});

test("the upstream cost counts only with the user's own key, and a cache write costs a quarter more", () => {
  const usage = { prompt_tokens: 1e6, completion_tokens: 1, cost: 0.25, cost_details: { upstream_inference_cost: 5 } };
  expect([true, false].map((is_byok) => spendFor({ ...usage, is_byok }).costUsd)).toEqual([5.25, 0.25]);
  const written = { ...usage, prompt_tokens_details: { cache_write_tokens: 1e6 } };
  expect(spendFor(written, { input: 4, output: 0 }).costUsd).toBe(5);
});

test('any usage figures give totals that the match accepts', async () => {
  const odd = fc.oneof(fc.double(), fc.integer(), fc.jsonValue({ maxDepth: 1 }));
  const details = fc.oneof(
    odd,
    fc.dictionary(
      fc.constantFrom('cached_tokens', 'cache_write_tokens', 'reasoning_tokens', 'upstream_inference_cost'),
      odd,
    ),
  );
  const usage = fc.record(
    {
      ...{ prompt_tokens: odd, completion_tokens: odd, total_tokens: odd, cost: odd, is_byok: fc.boolean() },
      ...{ prompt_tokens_details: details, completion_tokens_details: details, cost_details: details },
    },
    { requiredKeys: [] },
  );
  await fc.assert(
    fc.property(fc.oneof(usage, odd), fc.constantFrom(PRICES, undefined), (figures, prices) => {
      expect(usageSchema.safeParse(withCall(NO_USAGE, spendFor(figures, prices))).error).toBeUndefined();
    }),
    { seed: 3, numRuns: 1000 },
  );
});

test('a cost has enough digits, and says when it is estimated or partial', () => {
  const cost = (...usages) => costText(usages.map((usage) => ({ calls: 1, ...usage })));
  expect([12.345, 0.25, 0.00042, 0].map((costUsd) => cost({ costUsd }))).toEqual([
    '$12.35',
    '$0.25',
    '$0.00042',
    '$0.00',
  ]);
  expect([cost({}), cost({ costUsd: 1 }, {}), cost({ costUsd: 1, estimatedCalls: 1 })]).toEqual([
    undefined,
    '$1.00+',
    '~$1.00',
  ]);
});

describe('calls that fail', () => {
  let seats;
  const model = (provider) => ({ provider, prices: PRICES });
  const LONG = 'A long thought. '.repeat(100);
  beforeAll(async () => {
    const unparsed = { status: 500, body: { error: "error parsing tool call: raw='{\"actions'" } };
    const lookUp = (request) => saying(request, { lookups: [{ type: 'observe' }] });
    const rejecting = (request) =>
      request.step > 0 && rejections++ < 4 ? { fail: 'badRequest', detail: 'no' } : standIn(request);
    let rejections = 0;
    seats = await playOut(
      {
        empty: {
          model: model('openrouter'),
          capabilities: { usageLimits: { requests: 2 } },
          reply: () => ({ stop: 'noChoice' }),
        },
        hung: {
          model: model('anthropic'),
          capabilities: { modelSettings: { timeout: 1 } },
          reply: script({ fail: 'hang' }, { fail: 'stall', reasoning: LONG }),
        },
        unbilled: {
          model: model('google'),
          reply: script({ fail: 'serverError' }, { fail: 'reset' }, { fail: 'rateLimit' }),
        },
        unparsed: { model: model('ollama'), reply: script(unparsed, lookUp, {}, { text: 'move {"actions":[]}' }) },
        cut: {
          model: model('ollama'),
          capabilities: { instructions: LONG },
          reply: script((request) => ({ ...ending(request), usage: { input: 2050, output: 9 } })),
        },
        rejected: { reply: rejecting },
      },
      { turns: 1 },
    );
  });

  test('an answer with usage and no choice is counted, and a limit stops its retries', () => {
    expect(seats.empty.requests).toHaveLength(2);
    expect(seats.empty.usage).toMatchObject({ calls: 2, inputTokens: 2000, failures: { outage: 2 } });
  });

  test('a hung call is estimated from what is known of it, and what it had written is kept', () => {
    const [silent, stalled, whole] = ofKind(seats.hung.transcript, 'answer');
    expect(silent).toMatchObject({ estimated: true, incomplete: true, text: '' });
    expect(silent.inputTokens).toBeGreaterThan(4000);
    expect(stalled).toMatchObject({
      estimated: true,
      inputTokens: 1000,
      text: expect.stringMatching(/^A long thought/),
    });
    expect(stalled.outputTokens).toBeGreaterThan(200);
    const { costUsd, estimatedCostUsd, estimatedCalls } = seats.hung.usage;
    expect([estimatedCalls, costUsd - estimatedCostUsd]).toEqual([2, expect.closeTo(whole.costUsd, 9)]);
  });

  test('a call that the provider turned away costs nothing', () => {
    expect(seats.unbilled.usage).toMatchObject({ calls: 1, inputTokens: 1000, failures: { outage: 3 } });
  });

  test("what a server could not parse, an empty answer and a call written as text are the model's, and are fed back", () => {
    const { usage, requests } = seats.unparsed;
    expect([usage.calls, usage.failures]).toEqual([5, { parseFailure: 3 }]);
    expect(
      requests.slice(1).map(({ last }) => /parsing tool call|^Turn 1|it is empty|calls no tool/.exec(last)[0]),
    ).toEqual(['parsing tool call', 'Turn 1', 'it is empty', 'calls no tool']);
  });

  test('the answer to a prompt that was cut is not played', () => {
    expect(seats.cut.usage).toMatchObject({ calls: 2, failures: { outage: 1 } });
    expect(ofKind(seats.cut.transcript, 'result')).toHaveLength(1);
  });

  test('a turn is started afresh twice at most when its later steps are rejected', () => {
    expect(seats.rejected.requests.map(({ messages }) => messages.length)).toEqual([1, 3, 1, 3, 1, 3, 3, 3]);
  });
});

describe('over stops', () => {
  let data;
  beforeAll(async () => {
    data = await scratchDirectory();
  });
  afterAll(() => rm(data, { recursive: true }));

  test('a resumed player keeps its spend and its limit, and a changed one starts from nothing', async () => {
    const providers = await startProviders({ reply: ending });
    onTestFinished(providers.close);
    const file = async (name, capabilities) => {
      const model = { provider: 'openai', name: 'sol-1', prices: PRICES };
      return writeDocuments(data, [playerDocument('sol', { model, capabilities })], `${name}.yaml`);
    };
    const limited = await file('limited', { usageLimits: { requests: 3 } });
    const changed = await file('changed', { instructions: 'Be bold.' });
    const play = async (...args) => {
      const flags = ['--no-check', '--no-render', '--json', '--data', data];
      const { match, rank } = JSON.parse((await meerkat(['play', ...args, ...flags], { env: providers.env })).stdout);
      return { match, rows: rank.toSorted((a, b) => a.seat - b.seat) };
    };
    const first = await play('--turns', '2', '--challengers', `${limited},${limited}`);
    const { rows } = await play('--resume', first.match, '--turns', '4', '--challengers', `${limited},${changed}`);
    expect(rows[0]).toMatchObject({ dnfCause: 'forfeit', dnfTurn: 3, reported: { defuser: { calls: 3 } } });
    expect(rows[0].reported.defuser.costUsd).toBeCloseTo(3 * 0.00267, 9);
    expect(rows[1]).toMatchObject({ dnf: false, reported: { defuser: { calls: 3 } } });
  });

  test("an experiment's cap is passed by at most one call for each role, and a second run adds nothing", async () => {
    const providers = await startProviders({
      reply: (request) => ({ ...standIn(request), usage: { input: 7000, cached: 0, output: 600 } }),
    });
    onTestFinished(providers.close);
    const [CALL_USD, CAP_USD, ROLES_IN_PLAY] = [0.03, 1, 12];
    const file = await writeDocuments(data, [
      experimentDocument({ suite: { seeds: [1, 2] }, roster: ['sol'], parallelism: 2, spendingCapUsd: CAP_USD }),
      playerDocument('sol', { model: { provider: 'openai', name: 'sol-1', prices: PRICES } }),
    ]);
    const run = async () =>
      JSON.parse((await meerkat(['run', file, '--data', data, '--no-render', '--json'], { env: providers.env })).stdout)
        .status;
    const billed = () => providers.bill(({ isCheck }) => !isCheck);

    expect(await run()).toMatchObject({ phase: 'Capped' });
    const first = billed();
    expect(first).toBeGreaterThan(CAP_USD - CALL_USD * ROLES_IN_PLAY);
    expect(first).toBeLessThanOrEqual(CAP_USD + CALL_USD * ROLES_IN_PLAY);
    const again = await run();
    expect([again.phase, billed()]).toEqual(['Capped', first]);
    expect(again.spentUsd).toBeCloseTo(first, 1);
  });
});
