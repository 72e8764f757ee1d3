import { describe, expect, test } from 'vitest';
import { saying } from '../support/providers/index.ts';
import { ending, note, playOut, script } from './seating.ts';

const DOWN = { fail: 'serverError' };

describe.concurrent('a provider in trouble', () => {
  test('stops the clock while it is down for longer than the deadline, and costs no turn', async () => {
    const outagesSeen = [];
    const back = async (request, _client, match) => {
      outagesSeen.push((await match.status()).outage);
      return ending(request, note(`turn ${request.turn}`));
    };
    const reply = script({ fail: 'rateLimit', retryAfter: 6 }, back, back);
    const { down } = await playOut({ down: { reply } }, { turns: 2, turnDeadlineSeconds: 5 });
    expect(outagesSeen).toEqual([[0], []]);
    expect([down.row.dnf, down.notes]).toEqual([false, ['turn 1', 'turn 2']]);
  });

  test('that hangs is noticed before a deadline shorter than the timeout', async () => {
    const { hung } = await playOut({ hung: { reply: script({ fail: 'hang' }) } }, { turns: 1, turnDeadlineSeconds: 7 });
    expect([hung.row.dnf, hung.usage.failures]).toEqual([false, { outage: 1 }]);
  });

  test('that never comes back loses the seat to an outage, and the driver stops', async () => {
    const { lost } = await playOut(
      { lost: { reply: () => DOWN } },
      { turns: 1, turnDeadlineSeconds: 4, outageGraceSeconds: 0 },
    );
    expect(lost.row).toMatchObject({ dnfCause: 'outage', actions: 0, illegal: 0 });
  });

  test('does not run down the deadline of a model that only looks things up, or lose a rejected conversation', async () => {
    const secondsLeft = async (client) => (await client.observe()).deadlineSeconds;
    let afterLookup;
    const slowLookup = async (request, client) => {
      await expect.poll(() => secondsLeft(client), { interval: 250 }).toBeLessThan(26);
      return saying(request, { lookups: [{ type: 'observe' }] });
    };
    const next = async (request, client) => {
      afterLookup = await secondsLeft(client);
      return ending(request);
    };
    const rejection = { fail: 'badRequest', detail: 'Corrupted thought signature' };
    const { rejected } = await playOut(
      {
        slow: { reply: script(slowLookup, next) },
        rejected: {
          reply: script((request) => saying(request, { actions: [note('kept')] }), rejection),
          model: { provider: 'google' },
        },
      },
      { turns: 1, turnDeadlineSeconds: 30 },
    );
    expect(afterLookup).toBeGreaterThan(25);
    expect(rejected.requests.map(({ messages }) => messages.length)).toEqual([1, 3, 1]);
    expect(rejected.requests[2].present).toContain('turn1 "kept"');
  });
});
