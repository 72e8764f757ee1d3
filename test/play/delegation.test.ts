import { expect, test } from 'vitest';
import { ARENA_SHORT, END_TURN, rowOf, SIX_PLAYED, startMatch } from '../support/barrier.ts';

const allowed = (defuser) => ({ challenger: 'allowed', protocols: { defuser } });

test('magic and lottery work where the protocol allows them, and nowhere else', async () => {
  const lucky = allowed({ allowLottery: true });
  const order = { seats: [allowed({ allowMagic: true }), lucky, ...SIX_PLAYED.slice(2)] };
  const draw = async (match) => (await match.move(1, ...Array(12).fill({ type: 'lottery' }))).results;
  await using match = await startMatch(order);
  await using twin = await startMatch(order);

  const { results } = await match.move(2, { type: 'magic' }, { type: 'lottery' });
  expect(results.map(({ error }) => error)).toEqual([
    expect.stringMatching(/allow magic/),
    expect.stringMatching(/allow lottery/),
  ]);

  const drawn = await draw(match);
  expect(drawn.filter(({ ok }) => !ok)).toEqual([]);
  expect(new Set(drawn.map(({ detail }) => detail)).size).toBeGreaterThan(5);
  expect(await draw(twin)).toEqual(drawn);

  const places = async () => (await match.observe(0)).units.map(({ id, x, y }) => [id, x, y]);
  const before = await places();
  expect((await match.move(0, { type: 'magic' })).turnOpen).toBe(false);
  await match.endTurns(2);
  expect(await places()).not.toEqual(before);
  const back = await match.observe(0);
  expect(back).toMatchObject({ turn: 3, turnOpen: true });
  expect(back.units.filter(({ activity }) => activity.startsWith('auto_'))).toEqual([]);
  const { delegatedUnitTurns, dnf } = rowOf(await match.status(), 0);
  expect([delegatedUnitTurns > 0, dnf]).toEqual([true, false]);
  await match.endTurns();
  expect(rowOf(await match.status(), 0).delegatedUnitTurns).toBe(delegatedUnitTurns);
});

test('aiAssist hands idle workers and explorers to the engine, and leaves the rest', async () => {
  await using match = await startMatch({ scenario: { ...ARENA_SHORT, aiAssist: true } });
  const { units, attention } = await match.observe(0);
  expect(attention.map(({ kind }) => kind)).toEqual(['no_research', 'idle_units']);
  await match.move(0, { type: 'research', tech: 'Pottery' });
  expect((await match.observe(0)).attention.map(({ kind }) => kind)).toEqual(['idle_units']);
  await match.move(0, { type: 'sentry', unit: units.find(({ type }) => type === 'Workers').id }, END_TURN);
  await match.endTurns(2);
  expect((await match.observe(0)).units.map(({ type, activity }) => `${type} ${activity}`).sort()).toEqual([
    'Explorer auto_explore',
    'Settlers idle',
    'Settlers idle',
    'Workers auto_worker',
    'Workers sentry',
  ]);
  expect(rowOf(await match.status(), 0).delegatedPct).toBeGreaterThan(0);
});
