import { describe, expect, test } from 'vitest';
import { city, extra, gold, governedBy, stagedTable, tech, terrain, times, unit } from './table.ts';

const around = (x, y, line) => [-1, 0, 1].flatMap((dx) => [-1, 0, 1].map((dy) => line(x + dx, y + dy)));

describe.each(['live', 'sealed'])('advice in a %s turn', (turnMode) => {
  const table = stagedTable(
    [
      ...around(4, 4, (x, y) => extra('Road', x, y)),
      ...around(10, 4, (x, y) => extra('Irrigation', x, y)),
      terrain('Forest', 17, 4),
      ...[
        ['Market', 4, 7],
        ['Farm', 10, 4],
        ['Camp', 16, 0],
        ['Bare', 22, 7],
      ].flatMap(([name, x, joiners]) => [city(0, name, x, 4), times(joiners, unit(0, 'Settlers', x, 4))]),
      times(3, unit(0, 'Warriors', 16, 4, { home: '16, 4' })),
      tech(0, 'Masonry', 'Bronze Working', 'Pottery', 'Construction'),
      gold(0, 230),
      city(1, 'Rival', 10, 15),
      tech(1, 'Masonry'),
      gold(1, 3000),
    ],
    { turnMode, editSave: governedBy('Republic'), turns: 100 },
  );
  const [me, rival] = table.seats;
  const inCity = async (name, type, fields) => ({ type, city: (await me.city(name)).id, ...fields });

  /** Sends the fix of a warning, expects the warning to go, and gives the types of the fix's actions. */
  async function follow(kind, name) {
    const id = name && (await me.city(name)).id;
    const find = async () => (await me.warnings(kind)).find(({ city }) => city === id);
    const { fix, text } = await find();
    for (const { type } of fix) expect(text).toContain(type);
    await me.does(...fix);
    expect(await find()).toBeUndefined();
    if (turnMode === 'sealed') await table.nextTurn();
    expect(await find()).toBeUndefined();
    return [...new Set(fix.map(({ type }) => type))];
  }

  async function putAllToWork(name) {
    const { id, size, worked, tiles } = await me.get('city', { id: (await me.city(name)).id });
    const free = tiles.filter(({ workedBy }) => workedBy === undefined).slice(0, size - worked.length);
    if (free.length > 0) await table.carryOut(me, ...free.map(({ x, y }) => ({ type: 'work_tile', city: id, x, y })));
  }

  test('units that a city cannot pay for are named before they are lost, and saved', async () => {
    const soldiers = (await me.see()).units.filter(({ type }) => type === 'Warriors').map(({ id }) => id);
    expect(await me.warnings('upkeep')).toMatchObject([{ units: soldiers }]);
    expect(await follow('upkeep', 'Camp')).toEqual(['work_tile']);
    await table.nextTurn();
    expect((await me.see()).units.map(({ id }) => id)).toEqual(expect.arrayContaining(soldiers));
  });

  test('disorder is cured by the cheapest means that works', async () => {
    // Stored food lets a city bear the entertainers' cost.
    await table.nextTurn(2);
    const settlers = (await me.see()).units.filter(({ type }) => type === 'Settlers');
    await table.carryOut(me, ...settlers.map(({ id }) => ({ type: 'join_city', unit: id })));
    expect((await me.city('Farm')).yields.food).toBeGreaterThan(0);
    const cures = [];
    for (const name of ['Farm', 'Bare', 'Market']) {
      await putAllToWork(name);
      cures.push(await follow('disorder', name));
    }
    expect(cures).toEqual([['work_tile'], ['set_specialist'], ['set_rates', 'work_tile']]);
  });

  test('an order that brings disorder says so as it is given', async () => {
    const { rates } = (await me.see()).you;
    const { detail } = await me.does({ type: 'set_rates', tax: 50, luxury: 0, science: 50 });
    expect(detail).toBe(`This leaves 1 city in disorder: ${(await me.city('Market')).id}.`);
    await me.does({ type: 'set_rates', tax: rates.tax, luxury: rates.luxury, science: rates.science });
  });

  test('famine is announced with its turn, and averted', async () => {
    await table.carryOut(me, ...Array(3).fill(await inCity('Farm', 'set_specialist', { specialist: 'entertainer' })));
    const { id } = await me.city('Farm');
    while (!(await me.warnings('starvation')).some(({ city, text }) => city === id && /as this turn ends/.test(text)))
      expect((await table.nextTurn()).turn).toBeLessThan(30);
    expect(await follow('starvation', 'Farm')).toEqual(['work_tile']);
    expect((await me.city('Farm')).size).toBe(5);
  });

  test("a rival's wonder is announced, takes no more gold or orders, and its shields are kept", async () => {
    const pyramids = { type: 'set_production', item: 'Pyramids' };
    const [{ id }, { id: theirs }] = [await me.city('Farm'), await rival.city('Rival')];
    await me.does({ ...pyramids, city: id });
    await table.carryOut(rival, { ...pyramids, city: theirs }, { type: 'buy', city: theirs });
    if (turnMode === 'live') await table.nextTurn();
    expect(await me.city('Farm')).toMatchObject({ blocked: 'cannot_build', turns: null });
    expect(await me.text('observe')).toMatch(/"Farm".*Pyramids CANNOT-BE-BUILT/);
    expect(await me.cannot({ type: 'buy', city: id })).toContain('built by Agent1');
    expect(await me.cannot({ ...pyramids, city: id })).toContain('built by Agent1');
    expect(await follow('cannot_build', 'Farm')).toEqual(['set_production']);
  });

  test('a deficit is closed by the rates that it names', async () => {
    const { luxury } = (await me.see()).you.rates;
    await table.carryOut(
      me,
      { type: 'set_rates', tax: 0, luxury: Math.max(20, luxury), science: 100 - Math.max(20, luxury) },
      await inCity('Camp', 'set_production', { item: 'Colosseum' }),
      await inCity('Camp', 'buy'),
    );
    while ((await me.warnings('deficit')).length === 0) expect((await table.nextTurn()).done).toBe(false);
    expect(await follow('deficit')).toEqual(['set_rates']);
    expect((await me.see()).you.income).toBeGreaterThanOrEqual(0);
  });
});

describe.each(['live', 'sealed'])('growth into disorder, in a %s match', (turnMode) => {
  const table = stagedTable(
    [
      city(0, 'Home', 4, 4),
      times(3, unit(0, 'Settlers', 4, 4)),
      // It eats the food that would pay for an entertainer.
      unit(0, 'Settlers', 8, 8, { home: '4, 4' }),
      unit(1, 'Workers', 20, 10),
    ],
    { turnMode, turns: 60 },
  );
  const [me] = table.seats;

  test('is announced a turn ahead', async () => {
    const joiners = (await me.see()).units.filter(({ x }) => x === 4).map(({ id }) => id);
    const { id } = await me.city('Home');
    await table.carryOut(
      me,
      { type: 'join_city', unit: joiners },
      { type: 'set_production', city: id, item: 'Coinage' },
    );
    expect(await me.warnings('disorder_ahead')).toEqual([]);
    await table.nextTurn((await me.city('Home')).growth.turns - 1);
    expect(await me.warnings('disorder_ahead')).toMatchObject([{ city: id }]);
    await table.nextTurn();
    expect(await me.city('Home')).toMatchObject({ size: 5, mood: 'disorder' });
  });
});
