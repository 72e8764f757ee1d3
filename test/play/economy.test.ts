import { beforeAll, describe, expect, test } from 'vitest';
import { stageMatch } from '../support/staged.ts';
import { seatOf } from './table.ts';

/** Sixteen cities on a generated world with roads, each with Settlers to join it and soldiers at home or far away. */
const EMPIRE = `
for seat = 0, 5 do clear(seat) end
local homes, last = {}, nil
for tile in whole_map_iterate() do
  if tile.terrain:class_name() == "Land" and tile.y > 2 and tile.y < 21 then
    last = tile
    if (tile.x + tile.y) % 3 > 0 then edit.create_extra(tile, "Road") end
    if #homes < 16 and tile.x % 3 == 0 and tile.y % 3 == 0 then table.insert(homes, city(0, "Town" .. #homes, tile.x, tile.y)) end
  end
end
for n, home in ipairs(homes) do
  for _ = 1, (n + 3) % 8 do unit(0, "Settlers", home.tile.x, home.tile.y) end
  for _ = 1, n % 4 do unit(0, "Warriors", home.tile.x, home.tile.y, n % 2 == 1 and home or nil) end
  for _ = 1, n % 3 do unit(0, "Legion", last.x, last.y, home) end
end
for seat = 1, 5 do unit(seat, "Trireme", 4 * seat, 0) unit(seat, "Workers", 4 * seat, 0) end
tech(0, "Democracy", "Ceremonial Burial", "Currency", "Writing", "Code of Laws", "Pottery", "Construction")
gold(0, 40000)`;
const BOUGHT = ['Statue of Liberty', 'Hanging Gardens', 'Temple', 'Marketplace', 'Library', 'Courthouse', 'Colosseum'];

const sum = (amounts) => amounts.reduce((total, amount) => total + amount, 0);

describe('a large empire', () => {
  const table = {};
  const me = seatOf(table, 0);

  beforeAll(async () => {
    table.match = await stageMatch(EMPIRE, { turnMode: 'live' });
    const { units, cities } = await me.see();
    expect(cities).toHaveLength(16);
    await me.does(
      ...units.filter(({ type }) => type === 'Settlers').map(({ id }) => ({ type: 'join_city', unit: id })),
    );
    await table.match.endTurns();
    await me.does(
      ...cities.slice(0, 12).flatMap(({ id: city }, index) => [
        { type: 'set_production', city, item: BOUGHT[index] ?? BOUGHT[index - 5] },
        { type: 'buy', city },
      ]),
    );
    await table.match.endTurns();
    // The engine has calmed each city with entertainers, which would leave no mood to forecast.
    for (const { id: city, citizens } of (await me.see()).cities) {
      const { tiles } = await me.get('city', { id: city });
      const free = tiles.filter(({ workedBy, closed }) => workedBy === undefined && !closed);
      await me.does(...free.slice(0, citizens.entertainer).map(({ x, y }) => ({ type: 'work_tile', city, x, y })));
    }
    return () => table.match.stop();
  });

  // The Statue of Liberty changes the government at once, so the engine shows the very position that was forecast.
  test("a government's forecast is what the engine then gives", async () => {
    const seen = [];
    const changes = [
      ['Republic', 0],
      ['Monarchy', 20],
      ['Democracy', 30],
      ['Communism', 10],
      ['Republic', 40],
    ];
    for (const [government, luxury] of changes) {
      await me.does({ type: 'set_rates', tax: 40, luxury, science: 60 - luxury });
      const { calmAtLuxury, ...forecast } = (await me.see()).you.forecasts.find(
        (each) => each.government === government,
      );
      await me.does({ type: 'set_government', government });
      const { you, cities } = await me.see();
      expect(forecast).toEqual({
        government: you.government,
        income: you.income,
        bulbs: you.research.perTurn,
        disorder: cities.filter(({ mood }) => mood === 'disorder').length,
        unitsUnpaid: sum(cities.map(({ yields }) => Math.max(0, -yields.shields))),
        starving: cities.filter(({ yields }) => yields.food < 0).length,
      });
      seen.push({ ...forecast, calmAtLuxury });
      if (calmAtLuxury === undefined) continue;
      await me.does({ type: 'set_rates', tax: 100 - calmAtLuxury, luxury: calmAtLuxury, science: 0 });
      expect(await me.warnings('disorder')).toEqual([]);
    }
    for (const figure of ['disorder', 'unitsUnpaid', 'calmAtLuxury'])
      expect(seen.some((each) => each[figure])).toBe(true);
  });

  test("each city's yields and mood add up from their causes", async () => {
    const named = new Set();
    for (const government of ['Monarchy', 'Republic']) {
      await me.does({ type: 'set_government', government }, { type: 'set_rates', tax: 40, luxury: 20, science: 40 });
      for (const { id } of (await me.see()).cities) {
        const { yields, causes, moodCauses, citizens, tiles } = await me.get('city', { id });
        const worked = tiles.filter(({ workedBy }) => workedBy === id);
        for (const [output, amount] of Object.entries(yields)) {
          expect(sum(causes[output].map(({ amount }) => amount))).toBe(amount);
          const ofTiles = causes[output].find(({ cause }) => cause === 'tiles')?.amount ?? 0;
          expect(sum(worked.map((tile) => tile[output] ?? 0))).toBe(ofTiles);
        }
        const { happy, content, unhappy, angry } = moodCauses.at(-1);
        expect(citizens).toMatchObject({ happy, content, unhappy: unhappy + angry });
        for (const { cause } of [...Object.values(causes).flat(), ...moodCauses]) named.add(cause);
      }
    }
    const expected = [
      'Palace',
      'Marketplace',
      'Temple',
      'Hanging Gardens',
      'corruption',
      'disorder',
      'upkeep of units',
    ];
    expect([...named]).toEqual(
      expect.arrayContaining([...expected, 'soldiers in the city', 'its soldiers outside your borders']),
    );
    // What is left over when no building explains it.
    expect(named).not.toContain('buildings');
  });

  test('a celebrating Republic is said to grow each turn, and does', async () => {
    await me.does({ type: 'set_rates', tax: 20, luxury: 80, science: 0 });
    expect(await me.text('observe')).toMatch(/size\d happy /);
    await table.match.endTurns();
    const celebrating = (await me.see()).cities.filter(
      ({ mood, yields, size, growth }) =>
        mood === 'celebrating' && yields.food > 0 && size < 8 && growth.food + yields.food < growth.needed,
    );
    expect(celebrating.length).toBeGreaterThan(0);
    await table.match.endTurns();
    for (const { name, size, growth } of celebrating)
      expect([growth.turns, (await me.city(name)).size]).toEqual([1, size + 1]);
  });
});
