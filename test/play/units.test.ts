import { describe, expect, test } from 'vitest';
import { city, extra, gold, stagedTable, tech, terrain, unit } from './table.ts';

describe('moving and working', () => {
  const table = stagedTable([
    city(0, 'Home', 4, 4),
    city(0, 'Port', 8, 19),
    tech(0, 'Feudalism', 'Construction'),
    gold(0, 500),
    unit(0, 'Settlers', 10, 4),
    unit(0, 'Settlers', 5, 4),
    unit(0, 'Settlers', 4, 4),
    unit(0, 'Horsemen', 0, 8),
    unit(0, 'Chariot', 10, 10),
    unit(0, 'Diplomat', 12, 11),
    unit(0, 'Diplomat', 14, 12),
    unit(0, 'Archers', 14, 4),
    unit(0, 'Warriors', 4, 4),
    unit(0, 'Legion', 4, 4, { home: [8, 19] }),
    unit(0, 'Catapult', 4, 4),
    unit(0, 'Workers', 14, 8),
    terrain('Hills', 16, 8),
    extra('River', 16, 7),
    unit(0, 'Workers', 16, 8),
    unit(0, 'Workers', 14, 19),
    unit(0, 'Workers', 3, 3),
    extra('Road', 18, 8),
    unit(0, 'Knights', 18, 8),
    unit(0, 'Explorer', 20, 12),
    unit(0, 'Armor', 24, 17),
    unit(0, 'Alpine Troops', 28, 17),
    terrain('Lake', 26, 16),
    terrain('Lake', 26, 17),
    terrain('Lake', 26, 18),
    terrain('Lake', 26, 19),
    unit(0, 'Carrier', 2, 22),
    unit(0, 'Fighter', 2, 22),
    unit(0, 'Caravel', 8, 19),
    unit(0, 'Phalanx', 8, 19),
    unit(0, 'Trireme', 18, 20),
    unit(0, 'Musketeers', 18, 19),
  ]);
  const [me] = table.seats;

  test('found_city takes a name in any script, and the Settlers are spent', async () => {
    const { id } = await me.unit('Settlers', 10, 4);
    const result = await me.does({ type: 'found_city', unit: id, name: '東京 "ü"' });
    expect(await me.city('東京 "ü"')).toMatchObject({ id: result.city, x: 10, y: 4, size: 1 });
    expect(await me.unitById(id)).toBeUndefined();
  });

  test('found_city next to a city says where that city is', async () => {
    const settlers = await me.unit('Settlers', 5, 4);
    expect(settlers.can).not.toContain('found_city');
    expect(await me.cannot({ type: 'found_city', unit: settlers.id })).toContain('(4,4)');
  });

  test('join_city adds a citizen', async () => {
    await me.does({ type: 'join_city', unit: (await me.unit('Settlers', 4, 4)).id });
    expect((await me.city('Home')).size).toBe(2);
  });

  test('move wraps from west to east and stops when the moves are spent', async () => {
    const { id } = await me.unit('Horsemen');
    await me.does({ type: 'move', unit: id, dir: 'W' });
    await me.does({ type: 'MOVE', unit: String(id), dir: 'North-east' });
    expect(await me.unitById(id)).toMatchObject({ x: 0, y: 7, moves: 0 });
    expect(await me.cannot({ type: 'move', unit: id, dir: 'N' })).toMatch(/no moves left/i);
    expect((await me.unitById(id)).can).not.toContain('move');
  });

  test('a land unit is told why it cannot walk into the sea', async () => {
    expect(await me.cannot({ type: 'move', unit: (await me.unit('Workers', 14, 19)).id, dir: 'S' })).toMatch(/ocean/i);
  });

  test('goto into the unexplored goes round what it finds, or says what stopped it', async () => {
    const { id } = await me.unit('Armor');
    await me.does({ type: 'goto', unit: id, x: 27, y: 18 });
    expect(await me.unitById(id)).toMatchObject({ moves: 0, activity: 'goto', goal: { x: 27, y: 18 } });
    const { detail } = await me.does({ type: 'goto', unit: (await me.unit('Alpine Troops')).id, x: 28, y: 20 });
    expect(detail).toMatch(/^Stopped at \(\d+,19\)/);
  });

  test('fortify, sentry and wake set the activity', async () => {
    const { id } = await me.unit('Archers');
    for (const [type, activity] of [
      ['fortify', 'fortifying'],
      ['sentry', 'sentry'],
      ['wake', 'idle'],
    ]) {
      await me.does({ type, unit: id });
      expect((await me.unitById(id)).activity).toBe(activity);
    }
  });

  test('upgrade costs what it said and changes the type', async () => {
    const before = await me.see();
    const { id, upgrade } = await me.unit('Warriors');
    expect(await me.text('observe')).toContain(`can upgrade (Pikemen, ${upgrade.gold} gold)`);
    await me.does({ type: 'upgrade', unit: id });
    expect((await me.unitById(id)).type).toBe('Pikemen');
    expect((await me.see()).you.gold).toBe(before.you.gold - upgrade.gold);
  });

  test('set_home moves the upkeep', async () => {
    const { id } = await me.unit('Legion');
    await me.does({ type: 'set_home', unit: id });
    expect((await me.unitById(id)).home).toBe((await me.city('Home')).id);
  });

  test('disband in a city gives it half the cost', async () => {
    const { shields } = await me.city('Home');
    const { id } = await me.unit('Catapult');
    await me.does({ type: 'disband', unit: id });
    expect(await me.unitById(id)).toBeUndefined();
    expect((await me.city('Home')).shields).toBe(shields + 20);
  });

  test('a job that the tile does not allow is refused with those that it does', async () => {
    const workers = await me.unit('Workers', 14, 8);
    expect(workers.jobs).not.toContain('irrigate');
    expect(await me.cannot({ type: 'work', unit: workers.id, job: 'irrigate' })).toMatch(
      /a river.*open here are: road/,
    );
    expect(await me.cannot({ type: 'work', unit: workers.id, job: 'railroad' })).toContain('Railroad');
  });

  test('board and unload in a port', async () => {
    const [ship, phalanx] = [await me.unit('Caravel'), await me.unit('Phalanx')];
    for (const unloading of [phalanx, ship]) {
      await me.does({ type: 'board', unit: phalanx.id });
      expect((await me.unitById(phalanx.id)).aboard).toBe(ship.id);
      await me.does({ type: 'unload', unit: unloading.id });
      expect((await me.unitById(phalanx.id)).aboard).toBeUndefined();
    }
  });

  test('an aircraft on a carrier at sea is not offered unload', async () => {
    const { id } = await me.unit('Fighter');
    await me.does({ type: 'board', unit: id });
    expect((await me.unitById(id)).can).not.toContain('unload');
    expect(await me.cannot({ type: 'unload', unit: id })).toMatch(/flying off/);
  });

  test('a unit steps onto a ship, sails and lands', async () => {
    const [ship, { id }] = [await me.unit('Trireme'), await me.unit('Musketeers')];
    await me.does({ type: 'move', unit: id, dir: 'S' }, { type: 'move', unit: ship.id, dir: 'E' });
    expect(await me.unitById(id)).toMatchObject({ x: 19, y: 20, aboard: ship.id });
    expect(await me.cannot({ type: 'unload', unit: id })).toMatch(/moving onto the shore/);
    await table.nextTurn();
    await me.does({ type: 'move', unit: id, dir: 'NE' });
    const landed = await me.unitById(id);
    expect([landed.x, landed.y, landed.aboard]).toEqual([20, 19, undefined]);
  });

  test('goto goes on across turns, and arrives when path said that it would', async () => {
    const { id } = await me.unit('Chariot');
    const path = await me.get('path', { unit: id, x: 15, y: 12 });
    expect(path.steps).toHaveLength(5);
    expect(path.turns).toBe(2);
    await me.does({ type: 'goto', unit: id, x: 15, y: 12 });
    expect(await me.unitById(id)).toMatchObject({ ...path.steps[1], activity: 'goto', goal: { x: 15, y: 12 } });
    await table.nextTurn(2);
    expect(await me.unitById(id)).toMatchObject({ x: 15, y: 12, activity: 'idle' });
  });

  test('a change of mind is no illegal action', async () => {
    const [archers, workers] = [await me.unit('Archers'), await me.unit('Workers', 16, 8)];
    await me.does({ type: 'fortify', unit: archers.id });
    await table.nextTurn();
    await me.does({ type: 'sentry', unit: archers.id }, { type: 'fortify', unit: archers.id });
    expect((await me.unitById(archers.id)).activity).toBe('fortified');
    await me.does(...['mine', 'irrigate'].map((job) => ({ type: 'work', unit: workers.id, job })));
  });

  test('work builds a road, a mine and irrigation, and pillage tears one up', async () => {
    for (const [job, x, y] of [
      ['road', 14, 8],
      ['mine', 16, 8],
      ['irrigate', 14, 19],
    ]) {
      const { id } = await me.unit('Workers', x, y);
      await me.does({ type: 'work', unit: id, job });
      expect((await me.unitById(id)).activity).toBe(job);
    }
    await me.does({ type: 'pillage', unit: (await me.unit('Knights')).id });
    await table.nextTurn(10);
    const { extras } = (await me.see()).map;
    expect(extras.Road).toContainEqual([14, 8]);
    expect(extras.Mine).toContainEqual([16, 8]);
    expect(extras.Irrigation).toContainEqual([14, 19]);
    expect(extras.Road).not.toContainEqual([18, 8]);
  });

  test('the engine runs a delegated unit until any order takes it back', async () => {
    const [workers, explorer] = [await me.unit('Workers', 3, 3), await me.unit('Explorer')];
    await me.does({ type: 'auto_worker', unit: workers.id }, { type: 'auto_explore', unit: explorer.id });
    await table.nextTurn();
    expect((await me.unitById(workers.id)).activity).toBe('auto_worker');
    const exploring = await me.unitById(explorer.id);
    expect(exploring.activity).toBe('auto_explore');
    expect([exploring.x, exploring.y]).not.toEqual([explorer.x, explorer.y]);
    await me.does({ type: 'wake', unit: workers.id }, { type: 'sentry', unit: explorer.id });
    await table.nextTurn();
    expect((await me.unitById(workers.id)).activity).toBe('idle');
    expect((await me.unitById(explorer.id)).activity).toBe('sentry');
  });
});

describe('war', () => {
  const table = stagedTable([
    city(0, 'Home', 2, 2),
    city(1, 'Capital', 28, 2),
    city(1, 'Town', 10, 4),
    unit(1, 'Settlers', 10, 4),
    unit(1, 'Settlers', 10, 4),
    unit(1, 'Warriors', 10, 4),
    unit(0, 'Armor', 9, 4),
    city(1, 'Hamlet', 16, 4),
    unit(0, 'Legion', 15, 4),
    unit(0, 'Explorer', 15, 5),
    unit(1, 'Workers', 10, 10),
    unit(1, 'Warriors', 10, 10),
    unit(0, 'Howitzer', 9, 10),
    terrain('Mountains', 16, 10),
    unit(1, 'Mech. Inf.', 16, 10),
    unit(0, 'Warriors', 15, 10),
    unit(0, 'Horsemen', 16, 9),
    unit(1, 'Phalanx', 22, 10),
    unit(0, 'Archers', 21, 10),
  ]);
  const [me, rival] = table.seats;

  test("the odds follow the rules of combat, and are not given for a city's hidden defenders", async () => {
    // Attack 3 wins a round against defence 2 with p = 0.6; ten such rounds come before ten lost with p = 0.814.
    expect((await me.unit('Archers')).attacks).toEqual([{ x: 22, y: 10, target: 'Phalanx', winPct: 81 }]);
    expect((await me.unit('Armor')).attacks).toMatchObject([{ x: 10, y: 4, winPct: null }]);
  });

  test('move never attacks, and names the blocker and the action that would', async () => {
    const error = await me.cannot({ type: 'move', unit: (await me.unit('Archers')).id, dir: 'E' });
    expect(error).toMatch(/Phalanx.*attack/s);
  });

  test('a zone of control is named', async () => {
    const error = await me.cannot({ type: 'move', unit: (await me.unit('Horsemen')).id, dir: 'E' });
    expect(error).toMatch(/zone of control/i);
    expect(error).toContain('Mech. Inf.');
  });

  test('an attack needs a soldier, and an enemy on an adjacent tile', async () => {
    const { id } = await me.unit('Archers');
    expect(await me.cannot({ type: 'attack', unit: id, x: 16, y: 10 })).toMatch(/not beside.*goto/);
    expect(await me.cannot({ type: 'attack', unit: id, x: 20, y: 10 })).toMatch(/no enemy.*move/);
    expect(await me.cannot({ type: 'attack', unit: (await me.unit('Explorer')).id, x: 16, y: 4 })).toContain(
      'Explorer',
    );
  });

  test('a won attack in the open kills the whole stack', async () => {
    const { detail } = await me.does({ type: 'attack', unit: (await me.unit('Howitzer')).id, x: 10, y: 10 });
    expect(detail).toMatch(/won/i);
    expect((await rival.see()).units.filter(({ x, y }) => x === 10 && y === 10)).toEqual([]);
  });

  test('a lost attack is a legal action that costs the unit', async () => {
    const { id } = await me.unit('Warriors');
    expect((await me.does({ type: 'attack', unit: id, x: 16, y: 10 })).detail).toMatch(/lost/i);
    expect(await me.unitById(id)).toBeUndefined();
  });

  test('a city falls once its defenders are dead', async () => {
    for (const { id } of (await rival.see()).units.filter(({ type }) => type === 'Settlers')) {
      await rival.does({ type: 'join_city', unit: id });
    }
    const town = await rival.city('Town');
    const attack = { type: 'attack', unit: (await me.unit('Armor')).id, x: 10, y: 4 };
    await me.does(attack, { type: 'fortify', unit: attack.unit });
    expect((await me.see()).foreignCities.find(({ id }) => id === town.id).defended).toBe(false);
    expect((await me.does(attack)).city).toBe(town.id);
    expect(await me.city('Town')).toMatchObject({ id: town.id, size: 1 });
  });

  test('a city of size 1 is destroyed', async () => {
    const result = await me.does({ type: 'attack', unit: (await me.unit('Legion')).id, x: 16, y: 4 });
    expect(result.detail).toMatch(/destroy/i);
    expect(result.city).toBeUndefined();
    expect((await rival.see()).cities.map(({ name }) => name)).toEqual(['Capital']);
  });

  test('a victim that ended its turn without looking again reads of it in the next, and only then', async () => {
    const news = async () => (await rival.see()).events.map(({ text }) => text).join('\n');
    await table.nextTurn();
    expect(await news()).toMatch(/Hamlet.*destroyed/);
    expect(await news()).toMatch(/^Your Warriors \d+ lost to an attack by Agent0 .*Howitzer \d+ \(\d+ hp left\)\.$/m);
    expect(await rival.text('observe')).toMatch(/# Events\n.*(conquered|destroyed|contact)/);
    expect(await news()).not.toMatch(/\[\/?[lcb]\b/);
    await table.nextTurn();
    expect(await news()).not.toContain('Hamlet');
  });
});
