import { describe, expect, test } from 'vitest';
import { seatsNamed } from '../support/barrier.ts';
import { city, gold, stagedTable, tech, times, unit } from './table.ts';

describe.each(['live', 'sealed'])('what a seat is told in a %s match', (turnMode) => {
  const table = stagedTable(
    [
      city(0, 'Home', 4, 4),
      unit(0, 'Caravan', 4, 4, { home: '4, 4' }),
      unit(0, 'Settlers', 17, 12),
      unit(0, 'Diplomat', 19, 12),
      unit(0, 'Horsemen', 2, 17),
      unit(0, 'Legion', 22, 14),
      unit(0, 'Explorer', 12, 4),
      times(3, unit(0, 'Workers', 12, 8)),
      unit(0, 'Workers', 13, 0),
      tech(0, 'Masonry', 'Pottery'),
      gold(0, 500),
      city(1, 'Rival', 20, 12),
      `for tile in T(20, 12):circle_iterate(18) do edit.unit_kill(unit(1, "Workers", tile.x, tile.y) or unit(1, "Workers", 20, 12), "editor", nil) end`,
      unit(1, 'Diplomat', 13, 4),
      unit(1, 'Armor', 13, 8),
      tech(1, 'Masonry'),
      gold(1, 5000),
    ],
    { turnMode, seats: seatsNamed('a', 'b'), turns: 80 },
  );
  const [me, rival] = table.seats;
  const events = async () => (await me.see()).events.map(({ text }) => text).join('\n');
  const propose = (seat, ...clauses) => ({ type: 'propose_treaty', seat, clauses });

  test('unarmed units near an enemy are named', async () => {
    const near = (await me.see()).units.filter(({ y }) => y === 8).map(({ id }) => id);
    expect((await me.warnings('exposed'))[0].units).toEqual(near);
  });

  test("the engine's AI answers an offer at once, and one that it declines does not stand", async () => {
    const { detail } = await table.carryOut(me, propose(2, { type: 'gold', amount: 40, from: 'them' }));
    expect(detail).toBe('Agent2 declined, so nothing was agreed.');
    expect((await me.rival(2)).offer?.youAccepted).toBeFalsy();
    await table.nextTurn();
    expect(await events()).not.toContain('(AI)');
  });

  test("Settlers on a rival's land say so, the map shows it, and no site lies on it", async () => {
    await table.nextTurn();
    expect((await me.unit('Settlers')).cannotFound).toBe("this is Agent1's land");
    expect(await me.text('observe')).toMatch(/no found_city: this is Agent1's land.*^y12 .*#1/ms);
    const [{ sites }, { map }] = [await me.see(), await rival.see()];
    expect(sites.length).toBeGreaterThan(0);
    expect(sites.filter(({ x, y }) => map.owner[y][x] === '1')).toEqual([]);
  });

  test('a plan passes over a waypoint that turns out to be sea', async () => {
    const { id } = await me.unit('Horsemen');
    await me.does({
      type: 'plan',
      unit: id,
      steps: [
        { x: 2, y: 20 },
        { x: 4, y: 18, do: 'sentry' },
      ],
    });
    await table.nextTurn(4);
    expect(await me.unitById(id)).toMatchObject({ x: 4, y: 18, activity: 'sentry' });
  });

  test('a result names the unit that was used up', async () => {
    const { id } = await me.unit('Diplomat');
    const { detail } = await table.carryOut(me, { type: 'unit_action', unit: id, action: 'investigate', x: 20, y: 12 });
    expect(detail).toMatch(new RegExp(`^Size 1.* Diplomat ${id} is used up`));
  });

  test('each lost unit is named, by the id that the seat knew', async () => {
    const { units } = await me.see();
    const explorer = units.find(({ type }) => type === 'Explorer');
    await table.carryOut(
      rival,
      { type: 'unit_action', unit: (await rival.unit('Diplomat')).id, action: 'bribe', x: 12, y: 4 },
      { type: 'attack', unit: (await rival.unit('Armor')).id, x: 12, y: 8 },
    );
    expect(await events()).toContain(`Your Explorer ${explorer.id} was bribed`);
    expect(await events()).not.toContain('You lost Explorer');
    const stack = units.filter(({ x, y }) => x === 12 && y === 8);
    expect(stack).toHaveLength(3);
    for (const { id } of stack) expect(await me.text('observe')).toContain(`Workers ${id}`);
  });

  test('a finished item is pushed only when nothing was queued', async () => {
    const { id: city } = await me.city('Home');
    const buy = { type: 'buy', city };
    await me.does({ type: 'set_production', city, item: 'Barracks', queue: ['Granary'] }, buy);
    await table.nextTurn();
    expect((await me.city('Home')).producing).toBe('Granary');
    expect(await me.warnings('finished')).toEqual([]);
    expect(await me.text('observe')).not.toMatch(/worklist/);
    await me.does(buy);
    await table.nextTurn();
    expect(await me.warnings('finished')).toMatchObject([{ city }]);
    await me.does({ type: 'set_production', city, item: 'Pyramids' });
    expect(await me.warnings('finished')).toEqual([]);
  });

  test('a Caravan is not spent on a wonder that a rival has', async () => {
    const { id: city } = await rival.city('Rival');
    await rival.does({ type: 'set_production', city, item: 'Pyramids' }, { type: 'buy', city });
    await table.nextTurn();
    const help = { type: 'unit_action', unit: (await me.unit('Caravan')).id, action: 'help_wonder', x: 4, y: 4 };
    expect(await me.cannot(help)).toContain('Pyramids has been built by Agent1');
    expect(await me.text('observe')).toMatch(/builds in vain: Pyramids has.*finished building Pyramids in Rival/s);
  });

  test("a seat's own offer never comes back as the rival's", async () => {
    await table.carryOut(me, propose(1, { type: 'ceasefire' }));
    await table.carryOut(rival, { type: 'accept_treaty', seat: 0 });
    await table.carryOut(me, propose(1, { type: 'peace' }));
    expect(await me.text('observe')).toMatch(/has not answered your offer of turn\d+: peace/);
    await table.carryOut(rival, { type: 'declare_war', seat: 0 });
    for (const [seat, other] of [
      [me, 1],
      [rival, 0],
    ]) {
      expect((await seat.rival(other)).offer).toBeUndefined();
      expect(await seat.warnings('treaty_offer')).toEqual([]);
      await seat.cannot({ type: 'accept_treaty', seat: other });
    }
    expect(await events()).toContain('Your offer to Agent1 lapsed');
  });

  test('the end of a ceasefire is announced for the turn on which it comes', async () => {
    await table.carryOut(me, propose(1, { type: 'ceasefire' }, { type: 'embassy' }));
    await table.carryOut(rival, { type: 'accept_treaty', seat: 0 });
    await table.nextTurn((await me.rival(1)).turnsLeft - 1);
    expect(await me.warnings('ceasefire_ends')).toMatchObject([
      { seat: 1, text: expect.stringContaining('war in 1 turn') },
    ]);
    await table.nextTurn();
    expect((await me.rival(1)).relation).toBe('war');
  });

  test('soldiers that a peace will disband are named the turn before', async () => {
    const { id } = await me.unit('Legion');
    await table.carryOut(me, propose(1, { type: 'peace' }));
    await table.carryOut(rival, { type: 'accept_treaty', seat: 0 });
    await table.nextTurn((await me.rival(1)).turnsLeft - 1);
    expect(await me.warnings('trespass')).toMatchObject([{ units: [id], text: expect.stringContaining('in 1 turn') }]);
    await table.nextTurn();
    expect(await me.unitById(id)).toBeUndefined();
    expect(await events()).toContain(`Legion ${id}`);
  });
});
