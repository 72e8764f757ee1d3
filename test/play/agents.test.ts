import { describe, expect, test } from 'vitest';
import { city, gold, stagedTable, tech, times, unit } from './table.ts';

describe('diplomats and spies', () => {
  const table = stagedTable([
    city(0, 'Home', 2, 2),
    gold(0, 20000),
    city(1, 'Capital', 10, 4),
    unit(1, 'Phalanx', 10, 4),
    times(2, unit(1, 'Settlers', 10, 4)),
    city(1, 'Town', 16, 4),
    city(1, 'Village', 22, 4),
    tech(1, 'Pottery', 'Alphabet', 'Masonry'),
    gold(1, 500),
    times(2, unit(0, 'Diplomat', 9, 4)),
    times(12, unit(0, 'Spy', 11, 4, { veteran: 3 })),
    times(16, unit(0, 'Spy', 15, 4, { veteran: 3 })),
    times(6, unit(0, 'Diplomat', 21, 4, { veteran: 3 })),
    unit(1, 'Legion', 10, 10),
    unit(0, 'Diplomat', 9, 10),
    unit(1, 'Archers', 16, 10),
    times(3, unit(0, 'Spy', 15, 10)),
    unit(1, 'Diplomat', 3, 2),
  ]);
  const [me, rival] = table.seats;

  /** An agent can be caught, so one after another is sent until the deed is done. */
  async function sendAgents(type, x, y, order, done) {
    while (!(await done())) {
      const agent = (await me.see()).units.find((u) => u.type === type && u.x === x && u.y === y && u.moves > 0);
      expect(agent, `a ${type} is left for ${order.action}`).toBeDefined();
      expect((await me.does({ type: 'unit_action', unit: agent.id, ...order })).detail).toBeTruthy();
    }
  }
  const known = async () => (await me.see()).you.research.known;

  test('a Diplomat is offered what it can do, and told that when it asks for more', async () => {
    const diplomat = await me.unit('Diplomat', 9, 4);
    const offered = diplomat.unitActions.map(({ action }) => action);
    expect(offered).toEqual(expect.arrayContaining(['embassy', 'investigate', 'sabotage_city']));
    expect(offered).not.toContain('poison');
    expect(await me.cannot({ type: 'unit_action', unit: diplomat.id, action: 'poison', x: 10, y: 4 })).toContain(
      'embassy',
    );
  });

  test("embassy shows the rival's technologies", async () => {
    await me.does({ type: 'unit_action', unit: (await me.unit('Diplomat', 9, 4)).id, action: 'embassy', x: 10, y: 4 });
    expect(await me.rival(1)).toMatchObject({ embassy: true, techs: expect.arrayContaining(['Pottery', 'Masonry']) });
  });

  test('investigate reports the defenders, and leaves the city foreign', async () => {
    const { id } = await rival.city('Capital');
    const agent = await me.unit('Diplomat', 9, 4);
    const { detail } = await me.does({ type: 'unit_action', unit: agent.id, action: 'investigate', city: id });
    expect(detail).toMatch(/Phalanx/);
    expect(detail).toMatch(/Palace/);
    const { cities, foreignUnits } = await me.see();
    expect(cities.map(({ name }) => name)).toEqual(['Home']);
    expect(foreignUnits.filter(({ x, y }) => x === 10 && y === 4)).toEqual([]);
  });

  test('steal_tech takes the technology that a Spy names, or any for a Diplomat', async () => {
    await sendAgents(
      'Spy',
      15,
      4,
      { action: 'steal_tech', x: 16, y: 4, tech: 'masonry' },
      async () => (await known()).length,
    );
    expect(await known()).toEqual(['Masonry']);
    await sendAgents('Diplomat', 21, 4, { action: 'steal_tech', x: 22, y: 4 }, async () => (await known()).length > 1);
  });

  test('poison kills a citizen', async () => {
    for (const { id } of (await rival.see()).units.filter(({ type }) => type === 'Settlers')) {
      await rival.does({ type: 'join_city', unit: id });
    }
    await sendAgents(
      'Spy',
      11,
      4,
      { action: 'poison', x: 10, y: 4 },
      async () => (await rival.city('Capital')).size === 2,
    );
  });

  test('sabotage_unit halves its hit points', async () => {
    const { id } = await rival.unit('Archers');
    await sendAgents(
      'Spy',
      15,
      10,
      { action: 'sabotage_unit', target: id },
      async () => (await rival.unitById(id)).hp === 5,
    );
  });

  test('bribe buys a unit, at a price that maxGold can cap', async () => {
    const before = (await me.see()).you.gold;
    const bribe = { type: 'unit_action', unit: (await me.unit('Diplomat', 9, 10)).id, action: 'bribe', x: 10, y: 10 };
    const price = Number((await me.cannot({ ...bribe, maxGold: 1 })).match(/costs (\d+) gold/)[1]);
    expect((await me.does({ ...bribe, maxGold: price })).detail).toContain(`${price} gold`);
    expect(await me.unit('Legion')).toMatchObject({ x: 10, y: 10 });
    expect((await me.see()).you.gold).toBe(before - price);
  });

  test('incite turns a city, but never a capital', async () => {
    const spy = (await me.see()).units.find(({ x, moves }) => x === 11 && moves > 0);
    expect(await me.cannot({ type: 'unit_action', unit: spy.id, action: 'incite', x: 10, y: 4 })).toMatch(
      /capital|Palace/,
    );
    await sendAgents('Diplomat', 21, 4, { action: 'incite', x: 22, y: 4 }, () => me.city('Village'));
  });

  test('sabotage_city destroys the building that a Spy names', async () => {
    await table.nextTurn();
    const { id } = await rival.city('Town');
    await rival.does({ type: 'set_production', city: id, item: 'Barracks' }, { type: 'buy', city: id });
    await table.nextTurn();
    expect((await rival.city('Town')).buildings).toEqual(['Barracks']);
    const order = { action: 'sabotage_city', city: id, building: 'Barracks' };
    await sendAgents('Spy', 15, 4, order, async () => (await rival.city('Town')).buildings.length === 0);
  });
});

describe('caravans, paradrops, airlifts and nukes', () => {
  const table = stagedTable([
    city(0, 'West', 2, 4),
    city(0, 'East', 14, 4),
    tech(0, 'Masonry', 'Radio'),
    gold(0, 5000),
    times(3, unit(0, 'Caravan', 13, 4, { home: [2, 4] })),
    unit(0, 'Paratroopers', 2, 4),
    unit(0, 'Explorer', 6, 9),
    unit(0, 'Riflemen', 2, 4),
    city(1, 'Capital', 28, 12),
    unit(1, 'Mech. Inf.', 20, 12),
    unit(1, 'Armor', 21, 12),
    unit(0, 'Nuclear', 19, 12),
  ]);
  const [me, rival] = table.seats;
  const caravanDoes = async (action) =>
    me.does({ type: 'unit_action', unit: (await me.unit('Caravan')).id, action, city: (await me.city('East')).id });

  test('trade_route joins two cities', async () => {
    const before = (await me.city('West')).yields.trade;
    await caravanDoes('trade_route');
    expect((await me.city('West')).yields.trade).toBeGreaterThan(before);
  });

  test('marketplace sells the goods', async () => {
    const before = (await me.see()).you.gold;
    await caravanDoes('marketplace');
    expect((await me.see()).you.gold).toBeGreaterThan(before);
  });

  test('help_wonder adds its shields', async () => {
    const { id, shields } = await me.city('East');
    await me.does({ type: 'set_production', city: id, item: 'Pyramids' });
    await caravanDoes('help_wonder');
    expect((await me.city('East')).shields).toBe(shields + 50);
  });

  test('paradrop lands within range', async () => {
    const { id } = await me.unit('Paratroopers');
    expect(await me.cannot({ type: 'unit_action', unit: id, action: 'paradrop', x: 14, y: 5 })).toMatch(/10/);
    await me.does({ type: 'unit_action', unit: id, action: 'paradrop', x: 7, y: 9 });
    expect(await me.unitById(id)).toMatchObject({ x: 7, y: 9 });
  });

  test('nuke destroys every unit around its target', async () => {
    const { id } = await me.unit('Nuclear');
    await me.does({ type: 'unit_action', unit: id, action: 'nuke', x: 20, y: 12 });
    expect((await rival.see()).units.filter(({ y }) => y === 12)).toEqual([]);
    expect(await me.unitById(id)).toBeUndefined();
  });

  test('airlift needs an Airport at both ends', async () => {
    const { cities } = await me.see();
    const airlift = { type: 'unit_action', unit: (await me.unit('Riflemen')).id, action: 'airlift', x: 14, y: 4 };
    expect(await me.cannot(airlift)).toContain('Airport');
    await table.nextTurn();
    for (const { id } of cities)
      await me.does({ type: 'set_production', city: id, item: 'Airport' }, { type: 'buy', city: id });
    await table.nextTurn(2);
    await me.does(airlift);
    expect(await me.unit('Riflemen')).toMatchObject({ x: 14, y: 4 });
  });
});
