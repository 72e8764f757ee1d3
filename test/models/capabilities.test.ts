import { createCanvas, loadImage } from '@napi-rs/canvas';
import { beforeAll, describe, expect, test } from 'vitest';
import { markOf } from '../../drivers/model/locations.ts';
import { observationFrame, tileCentre } from '../../seat/picture-frame.ts';
import { END_TURN, saying } from '../support/providers/index.ts';
import { ending, note, ofKind, playOut, script } from './seating.ts';

const json = (...actions) => JSON.stringify({ actions });
/** Six bytes each in JSON. */
const ESCAPES = '\u0001'.repeat(50_000);
const DRAFT = json(note('draft'), END_TURN);
const FINAL = json(note('final'), END_TURN);

describe('output and thinking modes', () => {
  let seats;
  beforeAll(async () => {
    const lookUp = (request) => ({
      ...saying(request, { lookups: [{ type: 'rules', name: 'Phalanx' }] }),
      reasoning: DRAFT,
    });
    const seat = (capabilities, provider, last, name = 'sol-1') => ({
      capabilities,
      model: { provider, name },
      reply: script(lookUp, last),
    });
    const decide = (request) => ({ ...ending(request, note('final')), reasoning: DRAFT });
    seats = await playOut(
      {
        tool: seat({ includeSchema: false }, 'openrouter', (request) => ({ ...decide(request), text: DRAFT })),
        nativeOpenai: seat({ structuredOutput: 'native' }, 'openai', decide),
        nativeGoogle: seat({ structuredOutput: 'native' }, 'google', decide),
        prompted: seat({ structuredOutput: 'prompted' }, 'vllm', {
          text: `<think>${DRAFT}</think>\n\`\`\`json\n${FINAL}\n\`\`\``,
        }),
        nativeAnthropic: seat({ structuredOutput: 'native' }, 'anthropic', decide, 'claude-sonnet-4-5'),
        outLoud: seat({ structuredOutput: 'none', thinking: 'thinking-out-loud', includeSchema: false }, 'anthropic', {
          text: `I could play ${DRAFT}, but no.\n<answer>${FINAL}</answer>`,
        }),
      },
      { turns: 1 },
    );
  });

  test('in every mode the model looks up a rule, sees it, and has its final answer played, never its draft', () => {
    for (const { requests, notes, usage } of Object.values(seats)) {
      expect(requests[1].last).toContain('Phalanx (unit)');
      expect(notes).toEqual(['final']);
      expect(usage).toMatchObject({ calls: 2, inputTokens: 2000, cachedInputTokens: 800, outputTokens: 100 });
      expect(usage.failures).toEqual({});
    }
  });

  test('tool mode offers tools, and hands signed reasoning back', () => {
    const [first, second] = seats.tool.requests;
    expect(first.tools).toEqual(['move', 'observe', 'map', 'city', 'path', 'rules']);
    expect(first.body.response_format).toBeUndefined();
    expect(second.body.messages[2].reasoning_details).toMatchObject([{ text: DRAFT, signature: expect.any(String) }]);
  });

  test("native mode uses each provider's own response schema", () => {
    const schema = { properties: { actions: { type: 'array' } } };
    const body = (name) => seats[name].requests[0].body;
    expect(body('nativeOpenai').text.format).toMatchObject({ type: 'json_schema', schema, strict: false });
    expect(body('nativeGoogle').generationConfig.responseJsonSchema).toMatchObject(schema);
    expect(body('nativeAnthropic')).toMatchObject({
      tools: [{ name: 'json', input_schema: schema }],
      tool_choice: { type: 'any' },
    });
  });

  test('prompted and none constrain nothing, and the schema is in the prompt only when included', () => {
    const [prompted, none] = [seats.prompted.requests[0], seats.outLoud.requests[0]];
    expect([prompted.tools, prompted.body.response_format, none.tools, none.body.output_config]).toEqual([
      [],
      undefined,
      [],
      undefined,
    ]);
    expect(JSON.parse(prompted.system.split('JSON Schema:\n')[1]).required).toEqual(['actions']);
    expect(none.system + seats.tool.requests[0].system).not.toContain('JSON Schema');
  });

  test('only a model that thinks out loud is asked to', () => {
    expect(seats.outLoud.requests[0].system).toContain('Think out loud');
    expect(seats.prompted.requests[0].system).toContain('Think privately');
  });

  test('the transcript holds the prompt, each answer with its reasoning, and each result', () => {
    const model = { model: 'sol-1-0704', systemFingerprint: 'fp_44', time: expect.stringMatching(/^20.*Z$/) };
    expect(seats.tool.transcript).toMatchObject([
      { kind: 'system', text: seats.tool.requests[0].system },
      { kind: 'prompt', turn: 1, text: expect.stringContaining('Turn 1 of 1') },
      { kind: 'request' },
      { kind: 'answer', calls: [{ tool: 'rules', input: '{"name":"Phalanx"}' }], reasoning: DRAFT, ...model },
      { kind: 'result', tool: 'rules', text: expect.stringContaining('Phalanx (unit)') },
      { kind: 'request' },
      { kind: 'answer', inputTokens: 1000, cachedInputTokens: 400, outputTokens: 50 },
      { kind: 'result', tool: 'move', actions: [note('final'), END_TURN], results: [{ ok: true }, { ok: true }] },
    ]);
  });
});

describe('pictures, locations and feedback', () => {
  const imageSize = { width: 640, height: 480 };
  const seen = {};
  let seats;

  /** Sends a unit to a neighbouring land tile, named in the given form, and records where it went. */
  const walking = (name, placeOf) => async (request, client) => {
    const before = await client.observe();
    if (request.step > 0) {
      seen[name].arrived = before.units.find(({ id }) => id === seen[name].unit.id);
      return ending(request);
    }
    const unit = before.units.find(({ type }) => type === 'Explorer');
    const { tiles } = await client.map({ x: unit.x, y: unit.y, radius: 1 });
    const { x, y } = tiles.find((tile) => tile.x !== unit.x && !/Ocean|Lake/.test(tile.terrain));
    const frame = observationFrame(before.map, imageSize);
    seen[name] = { unit, frame, target: { x, y } };
    return saying(request, { actions: [{ type: 'goto', unit: unit.id, ...placeOf({ x, y }, frame) }] });
  };
  const normalised = (tile, frame) => {
    const { x, y } = tileCentre(frame, tile);
    return { x: Math.round((x / imageSize.width) * 1000), y: Math.round((y / imageSize.height) * 1000) };
  };

  beforeAll(async () => {
    const broken = { calls: [{ name: 'move', input: '{"actions":[}]}' }] };
    seats = await playOut(
      {
        absolute: {
          capabilities: { imageSize },
          model: { provider: 'google' },
          reply: walking('absolute', (tile) => tile),
        },
        normalised: {
          capabilities: { imageSize, locations: 'normalised', coordinateScale: 1000 },
          model: { provider: 'anthropic' },
          reply: walking('normalised', normalised),
        },
        marks: {
          capabilities: { imageSize, locations: 'set-of-marks' },
          reply: walking('marks', (tile) => ({ mark: markOf(tile) })),
        },
        uncounted: {
          capabilities: { imageSize: { width: 96, height: 64 }, tokensPerImage: 90_000 },
          reply: (request) => ({ ...ending(request), usage: null }),
        },
        told: { reply: script(broken, { calls: [{ name: 'city', input: {} }] }) },
        untold: { capabilities: { generateFeedback: false }, reply: script(broken) },
      },
      { turns: 1 },
    );
  });

  test.each(['absolute', 'normalised', 'marks'])('a place given as %s reaches the tile that it names', (name) => {
    expect(seen[name].arrived).toMatchObject(seen[name].target);
    expect(seats[name].row.illegal).toBe(0);
  });

  test('every request can be rebuilt from the transcript, byte for byte and with its picture', () => {
    for (const { requests, transcript } of Object.values(seats)) {
      expect(ofKind(transcript, 'request').map(({ body }) => JSON.stringify(body))).toEqual(
        requests.map(({ sent }) => sent),
      );
    }
  });

  test('places are written in the same form, and asked for in it', () => {
    const { x, y } = normalised(seen.normalised.unit, seen.normalised.frame);
    expect(seats.absolute.requests[0].present).toContain(`Explorer@${seen.absolute.unit.x},${seen.absolute.unit.y} `);
    expect(seats.normalised.requests[0].present).toContain(`Explorer@${x},${y} `);
    expect(seats.marks.requests[0].present).toContain(`Explorer@${markOf(seen.marks.unit)} `);
    const { parameters } = seats.marks.requests[0].body.tools.find((tool) => tool.function.name === 'path').function;
    expect(parameters.required).toEqual(['unit', 'mark']);
  });

  test('a picture has the size asked for, and is sent only when asked for', async () => {
    expect(await loadImage(seats.absolute.requests[0].pictures[0])).toMatchObject(imageSize);
    expect(await loadImage(seats.uncounted.requests[0].pictures[0])).toMatchObject({ width: 96, height: 64 });
    expect(seats.told.requests[0].pictures).toEqual([]);
    const typeOf = (name) => /^data:(.*?);/.exec(seats[name].requests[0].pictures[0])[1];
    expect(['absolute', 'normalised', 'marks'].map(typeOf)).toEqual(['image/png', 'image/png', 'image/jpeg']);
  });

  test("a mark is drawn on a unit's tile in set-of-marks alone", async () => {
    const whitenessAtCorner = async (name) => {
      const { frame, unit } = seen[name];
      const { x, y } = tileCentre(frame, unit);
      const pen = createCanvas(imageSize.width, imageSize.height).getContext('2d');
      pen.drawImage(await loadImage(seats[name].requests[0].pictures[0]), 0, 0);
      return Math.min(...pen.getImageData(x - frame.tile / 2 + 2, y - frame.tile / 2 + 1, 1, 1).data);
    };
    expect(await whitenessAtCorner('marks')).toBeGreaterThan(200);
    expect(await whitenessAtCorner('absolute')).toBeLessThan(200);
  });

  test('a picture costs tokensPerImage when the provider counts nothing', () => {
    expect(seats.uncounted.usage.inputTokens).toBeGreaterThan(90_000);
    expect(seats.uncounted.usage.inputTokens).toBeLessThan(100_000);
  });

  test('a malformed answer is explained to the model, or else asked for again unchanged', () => {
    const { told, untold } = seats;
    expect(told.requests[1].last).toMatch(/^Nothing in that answer was done: its JSON is not valid/);
    expect(told.requests[2].last).toContain('in city, id:');
    expect(untold.requests[1].body).toEqual(untold.requests[0].body);
    expect([told.usage.failures, untold.usage.failures]).toEqual([{ parseFailure: 2 }, { parseFailure: 1 }]);
  });
});

describe('steps, memory and limits', () => {
  let seats;
  beforeAll(async () => {
    const prices = { input: 10, cachedInput: 1, cacheWrite: 20, output: 100 };
    const usage = { input: 10_000, cached: 4000, written: 1000, output: 500 };
    const spending = (request) => ({ ...ending(request), usage });
    seats = await playOut(
      {
        endless: {
          capabilities: { stepsPerTurn: 2, observationRetention: 1 },
          reply: (request) => saying(request, { actions: [note(`turn ${request.turn}`), { type: 'dance' }] }),
        },
        chatty: {
          capabilities: { observationRetention: 0, structuredOutput: 'prompted' },
          reply: (request) =>
            request.step === 0 ? saying(request, { actions: [note('hm')] }) : { text: '{"actions":[]}' },
        },
        hopeless: { model: { provider: 'vllm' }, reply: () => ({ text: ESCAPES, reasoning: ESCAPES }) },
        priced: {
          capabilities: { usageLimits: { costUsd: 0.25 } },
          model: { provider: 'anthropic', prices },
          reply: spending,
        },
        limited: {
          capabilities: { usageLimits: { totalTokens: 12_000 } },
          model: { provider: 'openrouter' },
          reply: (request) => ({ ...ending(request), usage: { ...usage, cost: 0.5, byok: true } }),
        },
        dearPictures: {
          capabilities: {
            imageSize: { width: 64, height: 64 },
            tokensPerImage: 90_000,
            usageLimits: { inputTokens: 50_000 },
          },
          reply: ending,
        },
      },
      { turns: 4 },
    );
  });

  test('the driver ends the turn of a model that runs out of steps, stops talking or keeps failing', () => {
    const turnsOf = (name) => seats[name].requests.map(({ turn }) => turn).join('');
    expect(['endless', 'chatty', 'hopeless'].map(turnsOf)).toEqual(['11223344', '11223344', '111222333444']);
    expect(['endless', 'chatty', 'hopeless'].map((name) => seats[name].row.dnf)).toEqual([false, false, false]);
    expect([seats.chatty.usage.failures, seats.hopeless.usage.failures]).toEqual([{}, { parseFailure: 12 }]);
  });

  test('a turn counts as lost only where failures left it without a move', () => {
    expect(['endless', 'chatty', 'hopeless'].map((name) => seats[name].usage.lostTurns)).toEqual([
      undefined,
      undefined,
      4,
    ]);
  });

  test('answers larger than a report reach the transcript whole', () => {
    const answers = ofKind(seats.hopeless.transcript, 'answer');
    expect(answers.map(({ text, reasoning }) => text === ESCAPES && reasoning === ESCAPES)).toEqual(
      Array(12).fill(true),
    );
  });

  test('the model sees each result, and the barrier counts a malformed action as illegal', () => {
    expect(seats.endless.requests[1].last).toMatch(/^1\. ok.*\n2\. refused: /);
    expect(seats.endless.row.illegal).toBe(8);
  });

  test('at least as many earlier turns are kept as observationRetention says, and none if it says none', () => {
    const opening = (name) =>
      seats[name].requests
        .find(({ turn }) => turn === 4)
        .messages.map(({ text }) => text)
        .join('\n');
    const turnsIn = (name) => [...opening(name).matchAll(/^Turn (\d) of/gm)].map(([, turn]) => turn).join('');
    expect(['chatty', 'endless', 'hopeless'].map(turnsIn)).toEqual(['4', '1234', '1234']);
    expect(opening('endless')).toContain('turn1 "turn 1"');
  });

  test("cost follows the prices, or else the provider's own figure", () => {
    expect(seats.priced.usage.costUsd).toBeCloseTo(2 * (0.05 + 0.004 + 0.02 + 0.05));
    expect(seats.limited.usage.costUsd).toBe(0.5);
    expect(seats.hopeless.usage.costUsd).toBeUndefined();
  });

  test.each([
    ['priced', 2, 'costUsd'],
    ['limited', 1, 'totalTokens'],
    ['dearPictures', 0, 'inputTokens'],
  ])('%s forfeits after %i calls, before passing its limit on %s', (name, calls, limit) => {
    expect(seats[name].requests).toHaveLength(calls);
    expect(seats[name].row).toMatchObject({ dnf: true, dnfCause: 'forfeit', dnfTurn: calls + 1 });
    expect(ofKind(seats[name].transcript, 'event').at(-1).text).toContain(`usageLimits.${limit}`);
  });
});

test('over 120 turns the prompt stays bounded, and each request starts as the one before it did', async () => {
  const reply = (request) =>
    request.step === 0 ? saying(request, { actions: [note('n'.repeat(200))] }) : ending(request);
  const { long } = await playOut({ long: { reply } }, { turns: 120 });
  const bodies = long.requests.map(({ body }) => body);
  expect(bodies).toHaveLength(240);
  expect(new Set(bodies.map(({ tools, messages }) => JSON.stringify([tools, messages[0]]))).size).toBe(1);
  for (let step = 0; step < 240; step += 2)
    expect(bodies[step + 1].messages.slice(0, -2)).toEqual(bodies[step].messages);
  const sizes = bodies.map(({ messages }) => JSON.stringify(messages.slice(1)).length);
  expect(Math.max(...sizes)).toBeLessThan(1.5 * Math.max(...sizes.slice(0, 60)));
});
