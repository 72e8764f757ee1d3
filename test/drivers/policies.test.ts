import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { POLICIES } from '../../drivers/policies/index.ts';
import { actionSchema } from '../../seat/actions.ts';
import { seatsNamed, startMatch } from '../support/barrier.ts';
import { illegalPct, playOut, total } from '../support/policies.ts';
import { stageMatch } from '../support/staged.ts';

describe('in arena-short', () => {
  let match, opening, rows;
  beforeAll(async () => {
    match = await startMatch({ seats: seatsNamed('idle', 'random', 'scripted', 'idle', 'random', 'scripted') });
    opening = await match.observe(1);
    rows = Object.groupBy((await playOut(match)).rank, ({ challenger }) => challenger);
  });
  afterAll(() => match.stop());

  test('each scripted seat beats every random and idle one', () => {
    const scores = (side) => side.map(({ score }) => score);
    expect(Math.min(...scores(rows.scripted))).toBeGreaterThan(Math.max(...scores([...rows.random, ...rows.idle])));
  });

  test('scripted expands, improves land and researches by its own hand', async () => {
    for (const { seat, cities } of rows.scripted) {
      const { map, you } = await match.observe(seat);
      const improved = map.extras.Irrigation.filter(([x, y]) => map.owner[y][x] === String(seat));
      expect(cities).toBeGreaterThan(2);
      expect(improved).not.toHaveLength(0);
      expect(you.research.known).toContain('Alphabet');
    }
    expect(total(rows.scripted, 'delegatedUnitTurns')).toBe(0);
    expect(illegalPct(rows.scripted)).toBeLessThan(5);
  });

  test('idle only ends its turns', () => {
    for (const row of rows.idle) expect(row).toMatchObject({ actions: 0, illegal: 0, dnf: false });
  });

  test('random acts, mostly within the rules', () => {
    expect(total(rows.random, 'actions')).toBeGreaterThan(30);
    expect(illegalPct(rows.random)).toBeLessThan(20);
  });

  test("random's draws follow from the seat and the turn alone", () => {
    const actions = POLICIES.random(opening, 0);
    expect(actions.map((action) => actionSchema.parse(action))).toEqual(POLICIES.random(opening, 0));
    expect(POLICIES.random({ ...opening, turn: 2 }, 0)).not.toEqual(actions);
    expect(POLICIES.random({ ...opening, seat: 2 }, 0)).not.toEqual(actions);
  });
});

/** A plain. Seat 0 has a city and an army, seat 1 a guarded city and a raider, and seats 2 and 3 an Explorer each. */
const BORDER_WAR = `
  for x = 2, 12 do for y = 9, 15 do edit.change_terrain(T(x, y), find.terrain("Grassland")) end end
  for seat = 0, 5 do clear(seat) end
  city(0, "Home", 5, 12)
  for count = 1, 4 do unit(0, "Cannon", 5, 12) end
  tech(0, "Alphabet", "Code of Laws", "Ceremonial Burial", "Monarchy")
  city(1, "Prize", 9, 12)
  unit(1, "Warriors", 9, 12)
  unit(1, "Horsemen", 6, 13)
  unit(0, "Explorer", 8, 11)
  unit(2, "Explorer", 4, 11)
  unit(3, "Explorer", 4, 13)
  unit(3, "Explorer", 2, 9)`;

describe.each(['live', 'sealed'])('scripted, in a %s border war', (turnMode) => {
  let match, first, last;
  beforeAll(async () => {
    match = await stageMatch(BORDER_WAR, { seats: seatsNamed('scripted', 'idle', 'idle', 'idle'), turns: 9, turnMode });
    const offer = (seat, ...clauses) => match.act(seat, { type: 'propose_treaty', seat: 0, clauses });
    expect(await offer(2, { type: 'ceasefire' })).toMatchObject({ ok: true });
    expect(await offer(3, { type: 'ceasefire' }, { type: 'gold', from: 'them', amount: 9 })).toMatchObject({
      ok: true,
    });
    // Sealed offers arrive when the turn closes.
    if (turnMode === 'sealed') await match.endTurns();
    first = await match.observe(0);
    await playOut(match);
    last = await match.observe(0);
  });
  afterAll(() => match.stop());

  test('changes government', () => {
    expect([first.you.government, last.you.government]).toEqual(['Despotism', 'Monarchy']);
  });

  test('kills the raider at its gate', async () => {
    expect(first.foreignUnits).toContainEqual(expect.objectContaining({ type: 'Horsemen' }));
    expect((await match.observe(1)).units.map(({ type }) => type)).not.toContain('Horsemen');
  });

  test('keeps a guard at home', () => {
    expect(last.units).toContainEqual(expect.objectContaining({ type: 'Cannon', x: 5, y: 12, activity: 'fortified' }));
  });

  test("storms the rival's city", async () => {
    expect(first.foreignCities).toMatchObject([{ name: 'Prize' }]);
    expect(await match.observe(1)).toMatchObject({ alive: false, cities: [] });
  });

  test('takes a truce, but does not pay for one', () => {
    expect(last.rivals.slice(1, 3)).toMatchObject([{ relation: 'ceasefire' }, { relation: 'war' }]);
  });
});
