import { rm } from 'node:fs/promises';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { checkProfile } from '../../drivers/model/check/index.ts';
import { MatchDirectory } from '../../match/directory.ts';
import { playerDocument, writeDocuments } from '../experiments/fixtures.ts';
import { rowOf } from '../support/barrier.ts';
import { END_TURN, FAULTS, PRICES, saying, standIn, startProviders } from '../support/providers/index.ts';
import { startLlamaServer } from '../support/providers/llama-server.ts';
import { meerkat, scratchDirectory } from '../support/server.ts';
import { modelProfile } from './profiles.ts';
import { ofKind, playOut, transcriptOf } from './seating.ts';

const llama = await startLlamaServer();
afterAll(llama.close);

const model = { provider: 'llamacpp', name: 'tiny', baseUrl: llama.url };

describe('a real llama-server, whose model writes nonsense', () => {
  const seat = (structuredOutput, modelSettings = {}) => ({
    model,
    capabilities: {
      structuredOutput,
      includeSchema: false,
      stepsPerTurn: 2,
      modelSettings: { maxTokens: 60, seed: 1, ...modelSettings },
    },
  });
  let seats;
  beforeAll(async () => {
    const calling = { extraBody: { tool_choice: 'required' } };
    seats = await playOut(
      { tool: seat('tool'), calling: seat('tool', calling), native: seat('native', { maxTokens: 200 }) },
      { turns: 2 },
    );
  });

  test.each(['tool', 'calling', 'native'])(
    'plays to the end as %s, with no outage and every failure counted',
    (name) => {
      const { row, usage, transcript } = seats[name];
      const failures = ofKind(transcript, 'failure');
      expect([row.dnf, failures.filter(({ failure }) => failure === 'outage')]).toEqual([false, []]);
      expect(Object.values(usage.failures).reduce((a, b) => a + b, 0)).toBe(failures.length);
      expect(ofKind(transcript, 'answer')).toHaveLength(usage.calls);
      expect(usage.calls).toBe(ofKind(transcript, 'request').length);
      expect(usage.inputTokens).toBeGreaterThan(2000 * usage.calls);
    },
  );

  test('loses every turn in which it only babbles, which the server answers with status 500', () => {
    expect(seats.tool.usage).toMatchObject({ calls: 6, lostTurns: 2 });
    expect(ofKind(seats.tool.transcript, 'failure')).toContainEqual(
      expect.objectContaining({
        failure: 'parseFailure',
        text: expect.stringContaining('HTTP 500: Failed to parse input'),
      }),
    );
  });

  test('fails the check with a context that is too small', async () => {
    const small = await startLlamaServer({ context: 4096 });
    onTestFinished(small.close);
    const { problem } = await checkProfile(modelProfile({}, { ...model, baseUrl: small.url }), {});
    expect(problem).toMatch(/^contextOverflow: .*--ctx-size/);
  });

  test('refuses a call in its prompt whose arguments are not JSON, as the stand-ins do', async () => {
    const call = { id: 'a', type: 'function', function: { name: 'move', arguments: '{"actions":' } };
    const messages = [
      { role: 'user', content: 'Play.' },
      { role: 'assistant', tool_calls: [call] },
      { role: 'tool', tool_call_id: 'a', content: 'Cut off.' },
    ];
    const response = await fetch(`${llama.url}/v1/chat/completions`, {
      method: 'POST',
      body: JSON.stringify({ messages, max_tokens: 1 }),
    });
    expect(await response.text()).toContain('Failed to parse tool call arguments as JSON');
  });
});

describe('one meerkat play with four hosted providers, llama-server and scripted', () => {
  const HOSTED = {
    openai: 'gpt-5.6',
    anthropic: 'claude-sonnet-4-5',
    google: 'gemini-3.8-flash',
    openrouter: 'anthropic/claude-y',
  };
  /** One on the first call of each turn. Each is either free, or billed with its usage stated. */
  const INJECTED = [FAULTS.serverError, FAULTS.reset, FAULTS.truncation, FAULTS.refusal, FAULTS.malformed, {}];
  /** Then a turn of nothing but failures, and a call whose usage never arrives. */
  const [LOST_TURN, CUT_TURN] = [INJECTED.length + 1, INJECTED.length + 2];
  /** Holds the random model to moves, so that it passes the check. It picks the units. */
  const grammar = String.raw`root ::= "{\"actions\":[{\"type\":\"sentry\",\"unit\":" [1-9] [0-9] [0-9] "},{\"type\":\"end_turn\"}]}"`;
  let [providers, data, played, scoreboard] = [];

  const seen = new Set();
  function plan(request) {
    const occasion = `${request.model} ${request.turn}`;
    const isFirst = !request.isCheck && !seen.has(occasion) && seen.add(occasion);
    if (request.turn === LOST_TURN) return { text: 'Let me think.' };
    if (isFirst && request.turn <= INJECTED.length) return INJECTED[request.turn - 1];
    if (isFirst && request.model === HOSTED.openai) return FAULTS.cut;
    const answer =
      isFirst || request.isCheck
        ? standIn(request)
        : saying(request, { actions: [{ type: 'fortify', unit: 1 }, END_TURN] });
    return { ...answer, reasoning: 'The west looks safe.' };
  }

  beforeAll(async () => {
    const reply = (request) => {
      const input = countTokens(request.sent);
      const written = request.model.includes('claude') ? 300 : 0;
      const usage = {
        input,
        cached: Math.floor(input / 3),
        written,
        output: 900 + (input % 97),
        reasoning: 800,
        byok: true,
      };
      return { ...plan(request), usage };
    };
    [providers, data] = await Promise.all([startProviders({ reply }), scratchDirectory()]);
    const players = [
      ...Object.entries(HOSTED).map(([provider, name]) =>
        playerDocument(provider, {
          // OpenRouter states its own cost.
          model: { provider, name, prices: provider === 'openrouter' ? undefined : PRICES },
          capabilities: { modelSettings: { reasoningEffort: 'low' } },
        }),
      ),
      playerDocument('llama', {
        model,
        capabilities: {
          structuredOutput: 'prompted',
          observationRetention: 0,
          modelSettings: { extraBody: { grammar } },
        },
      }),
    ];
    const files = await Promise.all(players.map((player, at) => writeDocuments(data, [player], `${at}.yaml`)));
    const flags = ['--seed', '11', '--turns', `${CUT_TURN}`, '--no-render', '--data', data];
    played = await meerkat(['play', '--challengers', `${files},scripted`, ...flags], { env: providers.env });
    expect(played.code, played.stderr).toBe(0);
    scoreboard = await MatchDirectory.of(data, /^Match (\w+)/.exec(played.stdout)[1]).scoreboard();
  });
  afterAll(() => Promise.all([providers.close(), rm(data, { recursive: true })]));

  test('checks each model, is refused nothing, and ranks all six', () => {
    expect(played.stderr.match(/can play/g)).toHaveLength(5);
    expect(providers.requests.flatMap(({ refusal }) => refusal ?? [])).toEqual([]);
    expect(scoreboard.rank.filter(({ rank, dnf }) => rank > 0 && !dnf)).toHaveLength(6);
    expect(played.stdout.match(/\$\d.* 1 turn lost to failures/g)).toHaveLength(4);
    expect(played.stdout).toMatch(/^Cost: ~\$[\d.]+\+; /m);
  });

  test.each(Object.values(HOSTED).map((name, seat) => [name, seat]))(
    "reports what %s's provider billed",
    (name, seat) => {
      const { costUsd, estimatedCostUsd = 0 } = rowOf(scoreboard, seat).reported.defuser;
      const bill = (isStated) =>
        providers.bill(({ model, isCheck, billed }) => model === name && !isCheck && billed?.isStated === isStated);
      expect(costUsd).toBeGreaterThan(0.1);
      expect(costUsd - estimatedCostUsd).toBeCloseTo(bill(true), 9);
      expect(Math.abs(estimatedCostUsd - bill(false))).toBeLessThanOrEqual(bill(false) / 3);
    },
  );

  test("has each of the scoreboard's refusals in the transcripts, the last turn's too, and each request as it was sent", async () => {
    for (const [seat, name] of [...Object.values(HOSTED), undefined].entries()) {
      const transcript = await transcriptOf(MatchDirectory.of(data, scoreboard.match), seat);
      const moves = transcript.filter(({ tool }) => tool === 'move');
      const refusals = moves.flatMap(({ results }) => results.filter(({ ok }) => !ok));
      expect([refusals.length, moves.at(-1).turn]).toEqual([rowOf(scoreboard, seat).illegal, CUT_TURN]);
      expect(refusals.length).toBeGreaterThan(0);
      const sent = providers.requests
        .filter(({ model, isCheck }) => model === name && !isCheck)
        .map(({ sent }) => sent);
      if (name) expect(ofKind(transcript, 'request').map(({ body }) => JSON.stringify(body))).toEqual(sent);
    }
  });
});
