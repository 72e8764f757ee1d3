import { afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { saying } from '../support/providers/index.ts';
import { ending, note, playOut } from './seating.ts';

const turnsIn = ({ messages }) =>
  messages.flatMap(({ text }) => [...text.matchAll(/^Turn (\d+) of/gm)].map(([, turn]) => Number(turn)));
const lengthsOf = ({ requests }) => requests.map((request) => turnsIn(request).length);
const noting = (request) => ({ ...ending(request, note(`turn ${request.turn}`)), reasoning: 'Hm.' });

describe('one conversation across turns', () => {
  const FORMATS = ['openai', 'anthropic', 'google', 'openrouter'];
  let seats;
  beforeAll(async () => {
    seats = await playOut(
      {
        ...Object.fromEntries(FORMATS.map((provider) => [provider, { model: { provider }, reply: noting }])),
        uncached: { reply: (request) => ({ ...ending(request), usage: { input: 1000, cached: 0, output: 50 } }) },
        small: {
          capabilities: { structuredOutput: 'prompted' },
          reply: (request) => (turnsIn(request).length > 7 ? { fail: 'contextOverflow' } : ending(request)),
        },
      },
      { turns: 17 },
    );
  });

  test.each(FORMATS)('%s: each request begins with the one before, until a cut to observationRetention', (name) => {
    const { requests, usage } = seats[name];
    expect(lengthsOf(seats[name])).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 4, 5, 6]);
    expect(usage.failures).toEqual({});
    expect(requests[9].messages.slice(0, requests[8].messages.length)).toEqual(requests[8].messages);
    expect(requests[9].present).toContain('Changes since turn 9.');
    const [{ text }] = requests[14].messages;
    expect(text).toMatch(/^## Earlier: turn 12\nTurn 12 of 17\. You are seat\d\. Your move\.\n/);
    expect(text).toContain('# What you did\nYour actions: [{"type":"note","text":"turn 14"}');
    for (const part of ['# Map', 'turn6 "turn 6"']) expect(requests[14].present).toContain(part);
  });

  test('a provider with no cache gets only the retained turns', () => {
    expect(Math.max(...lengthsOf(seats.uncached))).toBe(4);
  });

  test('a context that the spare turns overflow costs no turn, and is not overflowed again', () => {
    expect(lengthsOf(seats.small)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 4, 5, 6, 4, 5, 6, 4, 5, 6, 4]);
    expect(seats.small.usage.failures).toEqual({ contextOverflow: 1 });
    const roles = seats.small.requests[2].messages.map(({ role }) => role);
    expect(roles).toEqual(['user', 'assistant', 'user', 'assistant', 'user']);
  });

  test("a tool's schema is sent once", () => {
    expect(seats.openai.requests[0].sent.split('"maxGold"')).toHaveLength(2);
    expect(seats.small.requests[0].system).toContain('"maxGold"');
  });
});

afterEach(() => vi.useRealTimers());

test('a conversation whose cache has lapsed is cut back, and a model that sleeps is not called', async () => {
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true });
  const slow = (request) => {
    if (request.turn === 6) vi.setSystemTime(Date.now() + 301_000);
    return ending(request);
  };
  const sleepy = async (request, client) => {
    const unit = (await client.observe()).units.map(({ id }) => id);
    return saying(request, {
      actions: [
        { type: 'sentry', unit },
        { type: 'research', tech: 'Monarchy' },
        { type: 'end_turn', sleep: '4' },
      ],
    });
  };
  const seats = await playOut({ slow: { reply: slow }, sleepy: { reply: sleepy } }, { turns: 8 });
  expect(lengthsOf(seats.slow)).toEqual([1, 2, 3, 4, 5, 6, 4, 5]);
  expect(seats.sleepy.requests.map(({ turn }) => turn)).toEqual([1, 6]);
  expect(seats.sleepy.requests[1].present).toContain('# Woken from the sleep begun on turn 1');
});
