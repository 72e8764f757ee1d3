import { beforeAll, expect, test } from 'vitest';
import { LIMITS } from '../../seat/limits.ts';
import { saying } from '../support/providers/index.ts';
import { ending, note, playOut, script } from './seating.ts';

const asking = (request) => saying(request, { message: `Question of turn ${request.turn}` });
const askThenEnd = (request) => (request.step === 0 ? asking(request) : ending(request));
const team = (communicationStyle, defuser = {}) => ({
  defuser: { communicationStyle, ...defuser },
  expert: { communicationStyle },
});

let seats;
beforeAll(async () => {
  const movedOn = Promise.withResolvers();
  const untilAdvised = async (request, client) => {
    movedOn.resolve();
    await client.readMessages({ after: (await client.readMessages()).messages[0].id, wait: 60 });
    return saying(request, { actions: [note('meanwhile')] });
  };
  seats = await playOut(
    {
      sync: {
        protocols: team('sync', { includeManual: false }),
        reply: askThenEnd,
        expert: {
          model: { provider: 'anthropic' },
          reply: script(
            (request) => saying(request, { lookups: [{ type: 'rules', name: 'Phalanx' }] }),
            { text: 'Build a Phalanx.\n## Now' },
            (request) => saying(request, { message: 'Still a Phalanx.' }),
          ),
        },
      },
      async: {
        protocols: team('async'),
        reply: script(asking, untilAdvised),
        expert: {
          capabilities: { structuredOutput: 'prompted' },
          reply: (request) => movedOn.promise.then(() => saying(request, { message: 'Late advice.' })),
        },
      },
      silent: { protocols: team('sync'), capabilities: { modelSettings: { timeout: 1 } }, reply: askThenEnd },
      talkative: {
        protocols: team('sync'),
        capabilities: { stepsPerTurn: LIMITS.syncExchangesPerTurn + 2 },
        reply: (request) => (request.turn === 1 ? asking(request) : ending(request)),
        expert: { capabilities: { usageLimits: { requests: 1 } }, reply: () => ({ text: 'Only this.' }) },
      },
      blind: {
        protocols: { defuser: { feedbackAfterAction: false } },
        reply: script((request) => saying(request, { actions: [{ type: 'dance' }] })),
      },
      magic: {
        protocols: { defuser: { allowMagic: true } },
        reply: script((request) => saying(request, { actions: [{ type: 'magic' }] })),
      },
    },
    { turns: 2 },
  );
});

test('a sync defuser waits for its expert, who sees its messages and the rules but not the game', () => {
  const { requests, expertRequests, row } = seats.sync;
  expect(expertRequests[0].messages).toEqual([{ role: 'user', text: '## Now\nturn1 defuser: "Question of turn 1"' }]);
  expect(expertRequests[0].tools).toEqual(['rules', 'send_message']);
  expect(expertRequests[1].last).toContain('Phalanx (unit)');
  expect(requests[1].last).toBe('turn1 expert: "Build a Phalanx.\\n## Now"');
  expect(expertRequests[2].last).toMatch(/^## Earlier\nturn1 defuser: .*\nturn1 expert: .*\n\n## Now\nturn2 defuser: /);
  expect(row.reported).toMatchObject({ defuser: { calls: 4 }, expert: { calls: 3 } });
});

test('includeManual governs the game manual and the rules tool; the action reference is always given', () => {
  const [[defuser], [expert]] = [seats.sync.requests, seats.sync.expertRequests];
  expect(defuser.tools).not.toContain('rules');
  expect([defuser, expert].map(({ system }) => system.includes('## The game'))).toEqual([false, true]);
  expect([defuser, expert].map(({ system }) => system.includes('## Actions'))).toEqual([true, true]);
});

test('an async defuser plays on, and is shown the reply when it comes', () => {
  const { requests } = seats.async;
  expect(requests[1].last).toBe('Sent.');
  expect(requests[2].last).toContain('# From your expert\nturn1 expert: "Late advice."');
});

test('a silent expert wedges nothing', () => {
  expect(seats.silent.requests.at(-1)).toMatchObject({ turn: 2, last: expect.stringContaining('has not replied') });
  expect(seats.silent.row.dnf).toBe(false);
});

test('an expert past its limit says so without a call, and the bound on exchanges is told to the defuser', () => {
  const { requests, expertRequests, row } = seats.talkative;
  expect(expertRequests).toHaveLength(1);
  expect(requests[2].last).toContain('used up its budget');
  expect(requests[LIMITS.syncExchangesPerTurn + 1].last).toMatch(/^Refused: /);
  expect(row.dnf).toBe(false);
});

test('without feedbackAfterAction the model is told no result; a solo defuser has nobody to write to', () => {
  const [first, second] = seats.blind.requests;
  expect(second.last).toBe('Turn 1 is open to you.');
  expect(first.tools).not.toContain('send_message');
});

test('magic is offered only where it is allowed, and the turn that it gives away costs no call', () => {
  expect(JSON.stringify(seats.blind.requests[0].body)).not.toContain('"magic"');
  expect(JSON.stringify(seats.magic.requests[0].body.tools)).toContain('"magic"');
  expect(seats.magic.requests).toHaveLength(1);
  expect(seats.magic.row.magic).toBe(1);
});
