import { describe, expect, test } from 'vitest';
import { city, extra, gold, governedBy, seatOf, stageBlank, stagedTable, tech, terrain, times, unit } from './table.ts';

describe('cities, research and government', () => {
  const table = stagedTable([
    terrain('Forest', 5, 4),
    extra('River', 4, 4),
    city(0, 'Home', 4, 4),
    times(4, unit(0, 'Settlers', 4, 4)),
    unit(0, 'Settlers', 12, 4),
    tech(0, 'Monarchy', 'Pottery'),
    gold(0, 350),
  ]);
  const [me] = table.seats;
  const home = () => me.city('Home');
  const inHome = async (type, fields) => ({ type, city: (await home()).id, ...fields });
  const { warnings } = me;

  test('attention pushes idle units', async () => {
    const { units } = await me.see();
    expect((await warnings('idle_units'))[0].units).toEqual(units.map(({ id }) => id));
  });

  test('research takes a near technology, and a distant one as the goal', async () => {
    await me.does({ type: 'research', tech: 'bronze working' });
    expect((await me.see()).you.research.tech).toBe('Bronze Working');

    await me.does({ type: 'research', tech: 'Writing' });
    expect((await me.see()).you.research).toMatchObject({ tech: 'Alphabet', goal: 'Writing' });
  });

  test('a wrong name is answered with the nearest, and a locked one with its technology', async () => {
    expect(await me.cannot({ type: 'research', tech: 'Alfabet' })).toContain('Alphabet');
    expect(await me.cannot({ type: 'research', tech: 'Pottery' })).toMatch(/already/);
    expect(await me.cannot(await inHome('set_production', { item: 'Warrior man' }))).toContain('Warriors');
    expect(await me.cannot(await inHome('set_production', { item: 'Phalanx' }))).toContain('Bronze Working');
    expect(await me.cannot(await inHome('set_production', { item: 'Library' }))).toContain('Writing');
    expect(await me.cannot({ type: 'set_government', government: 'Republic' })).toContain('The Republic');
    expect(await me.cannot({ type: 'fortfy', unit: 1 })).toContain('fortify');
    expect(await me.cannot({ type: 'goto', unit: 1, x: 3 })).toMatch(/^y: it is missing/);
    expect(await me.cannot({ type: 'move', unit: 1, x: 3, y: 3 })).toContain('goto takes x and y');
  });

  test('a city is not sold anything on its founding turn', async () => {
    const { city } = await me.does({ type: 'found_city', unit: (await me.unit('Settlers', 12, 4)).id, name: 'New' });
    expect((await me.city('New')).buyCost).toBeUndefined();
    expect(await me.cannot({ type: 'buy', city })).toMatch(/next turn/);
  });

  test('attention pushes unspent gold, and Settlers in a city that is too small and does not grow', async () => {
    await table.nextTurn();
    expect(await warnings('unspent_gold')).toHaveLength(1);
    const { id } = await me.city('New');
    await me.does({ type: 'set_production', city: id, item: 'Settlers' }, { type: 'buy', city: id });
    expect(await me.text('observe')).toMatch(/"New".*Settlers awaits-growth/);
    expect(await warnings('too_small')).toEqual([]);
    await table.nextTurn();
    expect(await me.text('observe')).not.toContain("can't build Settlers yet");
    await me.does({ type: 'set_specialist', city: id, specialist: 'taxman' });
    expect((await me.city('New')).yields.food).toBe(0);
    expect(await warnings('too_small')).toMatchObject([{ city: id }]);
    await me.does({ type: 'set_production', city: id, item: 'Workers' });
    expect(await warnings('too_small')).toEqual([]);
  });

  test('buy costs what it said and finishes the item; the queue follows', async () => {
    await me.does(await inHome('set_production', { item: 'barracks', queue: ['Granary', 'Warriors'] }));
    const { buyCost, queue } = await home();
    expect(queue).toEqual(['Granary', 'Warriors']);
    const before = (await me.see()).you.gold;
    await me.does(await inHome('buy'));
    expect((await me.see()).you.gold).toBe(before - buyCost);
    expect(await me.cannot(await inHome('set_production', { item: 'Warriors' }))).toMatch(/bought/);
    await table.nextTurn();
    expect(await home()).toMatchObject({ producing: 'Granary', queue: ['Warriors'] });
    expect((await home()).buildings).toContain('Barracks');
  });

  test('sell pays for a building, and names those that the city has', async () => {
    expect(await me.cannot(await inHome('sell', { building: 'Temple' }))).toContain('Barracks');
    const before = (await me.see()).you.gold;
    await me.does(await inHome('sell', { building: 'Barracks' }));
    expect((await home()).buildings).not.toContain('Barracks');
    expect((await me.see()).you.gold).toBe(before + 30);
  });

  test('work_tile moves a citizen', async () => {
    await me.does(await inHome('work_tile', { x: 3, y: 3 }));
    expect((await home()).worked).toContainEqual([3, 3]);
    await me.does(await inHome('work_tile', { x: 5, y: 4 }));
    expect((await home()).worked).toContainEqual([5, 4]);
    expect((await home()).worked).not.toContainEqual([3, 3]);
    expect(await me.cannot(await inHome('work_tile', { x: 9, y: 9 }))).toMatch(/2 steps|radius|reach/);
  });

  test('set_specialist makes each kind, and attention pushes the starvation that follows', async () => {
    for (const { id } of (await me.see()).units.filter(({ type, x }) => type === 'Settlers' && x === 4)) {
      await me.does({ type: 'join_city', unit: id });
    }
    await me.does(await inHome('work_tile', { x: 4, y: 4 }));
    const tiles = (await home()).worked;
    for (const [index, specialist] of ['scientist', 'taxman', 'entertainer'].entries()) {
      const before = (await home()).citizens[specialist];
      await me.does(await inHome('set_specialist', { specialist, x: tiles[index][0], y: tiles[index][1] }));
      expect((await home()).citizens[specialist]).toBe(before + 1);
      expect((await home()).worked).not.toContainEqual(tiles[index]);
    }
    expect(await warnings('starvation')).toMatchObject([{ city: (await home()).id }]);
  });

  test('attention pushes disorder, which work_tile on the centre cures', async () => {
    const { id } = await home();
    for (const { id, x } of (await me.see()).units) if (x === 4) await me.does({ type: 'disband', unit: id });
    const free = (await me.get('city', { id })).tiles.filter(({ workedBy }) => workedBy === undefined);
    while ((await home()).worked.length < 5)
      await me.does(await inHome('work_tile', (({ x, y }) => ({ x, y }))(free.pop())));
    expect((await home()).mood).toBe('disorder');
    expect(await warnings('disorder')).toMatchObject([{ city: id }]);
    await me.does(await inHome('work_tile', { x: 4, y: 4 }));
    expect((await home()).mood).toBe('content');
  });

  test("set_rates holds to tens, a sum of 100 and the government's cap", async () => {
    await me.does({ type: 'set_rates', tax: 60, luxury: 10, science: 30 });
    expect((await me.see()).you.rates).toEqual({ tax: 60, luxury: 10, science: 30, max: 60 });
    expect(await me.cannot({ type: 'set_rates', tax: 10, luxury: 10, science: 30 })).toContain('100');
    expect(await me.cannot({ type: 'set_rates', tax: 30, luxury: 0, science: 70 })).toContain('60');
    expect(await me.cannot({ type: 'set_rates', tax: 45, luxury: 0, science: 55 })).toMatch(/ten|10/);
  });

  test('set_government passes through anarchy, which ends when it said', async () => {
    expect(await warnings('government')).toMatchObject([{ text: expect.stringContaining('Monarchy') }]);
    await me.does({ type: 'set_government', government: 'monarchy' });
    expect(await warnings('government')).toEqual([]);
    const { you, turn } = await me.see();
    expect(you.government).toBe('Anarchy');
    expect(await me.text('observe')).toMatch(
      /Anarchy until turn \d+ and then Monarchy.*\nUnder Monarchy you would have/,
    );
    await table.nextTurn(you.anarchyUntil - turn - 1);
    expect((await me.see()).you.government).toBe('Anarchy');
    await table.nextTurn();
    expect((await me.see()).you).toMatchObject({ government: 'Monarchy', rates: { max: 70 } });
  });

  test('the lookups agree with the observation and the ruleset', async () => {
    const { tiles } = await me.get('map', { x: 4, y: 4, radius: 1 });
    expect(tiles).toHaveLength(9);
    expect(tiles).toContainEqual(
      expect.objectContaining({ x: 5, y: 4, terrain: 'Forest', food: 1, shields: 2, age: 0 }),
    );
    const detail = await me.get('city', { id: (await home()).id });
    expect(detail).toMatchObject(await home());
    expect(detail.tiles).toHaveLength(21);
    const [legion] = (await me.get('rules', { name: 'legion' })).rules;
    expect(legion.facts).toMatchObject({ attack: 4, defense: 2, cost: 40 });
    expect(await me.text('rules', { name: 'Monarchy' })).toMatch(
      /Monarchy \(government\).*Monarchy \(tech\).*Ceremonial Burial/s,
    );
    expect(await me.text('rules', { name: 'despotism' })).toContain(
      'corruptionPct 37; tileYieldCutAbove 2; freeUnitsPerCity 3',
    );
    expect(await me.text('rules', { name: 'wheat' })).toContain('food 2');
    expect(await me.text('rules', { kind: 'building' })).toMatch(/^Temple \(building\).*cost 30/m);
    expect(await me.text('map', { x: 4, y: 4, radius: 1 })).toMatch(/^y4 .*forest5/m);
    expect(await me.text('city', { id: detail.id })).toContain('5,4 forest 1/2/0');
    await expect(me.get('rules', { name: 'Leggion' })).rejects.toThrow('Legion');
  });
});

test('attention pushes a city at its size limit', async () => {
  const fields = [3, 4, 5].flatMap((x) => [3, 4, 5].map((y) => extra('Irrigation', x, y)));
  const lines = [
    ...fields,
    city(0, 'Big', 4, 4),
    times(7, unit(0, 'Settlers', 4, 4)),
    times(3, unit(0, 'Warriors', 4, 4)),
  ];
  await using match = await stageBlank([...lines, unit(1, 'Workers', 20, 10), tech(0, 'Monarchy')], {
    editSave: governedBy('Monarchy'),
    turns: 40,
  });
  const me = seatOf({ match }, 0);
  const { units, cities } = await me.see();
  const [{ id }] = cities;
  await me.does(...units.filter(({ type }) => type === 'Settlers').map(({ id }) => ({ type: 'join_city', unit: id })));
  await me.does({ type: 'set_rates', tax: 0, luxury: 70, science: 30 });
  while ((await me.warnings('size_limit')).length === 0) expect((await match.endTurns()).done).toBe(false);
  expect(await me.warnings('size_limit')).toMatchObject([{ city: id, text: expect.stringContaining('an Aqueduct') }]);
});
