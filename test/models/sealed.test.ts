import { expect, test } from 'vitest';
import { ending, ofKind, playOut } from './seating.ts';

test('in sealed turns a model is told the rules, plays with one call a turn, and reads its outcomes in the next', async () => {
  const reply = async (request, client) => {
    const founder = (await client.observe()).units.find(({ can }) => can.includes('found_city'));
    return ending(request, ...(founder ? [{ type: 'found_city', unit: founder.id }] : []));
  };
  const { model } = await playOut({ model: { reply } }, { turnMode: 'sealed', turns: 3 });
  const [first, second] = model.requests.map((request) => JSON.stringify(request));
  expect(model.requests).toHaveLength(3);
  expect(model.row).toMatchObject({ cities: 1, illegal: 0 });
  expect(first).toMatch(/## Sealed turns.*in the order of seats 0 1 5 2 4 3/);
  expect(second).toMatch(/Last turn's orders\\nfound_city unit\d+: done/);
});

test("the transcript has the outcomes of the last turn's orders, which no prompt shows", async () => {
  const reply = async (request, client) => {
    const { id } = (await client.observe()).units.find(({ can }) => can.includes('found_city'));
    return ending(request, { type: 'found_city', unit: id });
  };
  const { model } = await playOut({ model: { reply } }, { turnMode: 'sealed', turns: 1 });
  expect(ofKind(model.transcript, 'outcomes')).toMatchObject([
    { turn: 1, actions: [{ type: 'found_city' }], results: [{ ok: true, city: expect.any(Number) }] },
  ]);
});
