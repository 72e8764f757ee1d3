import { describe, expect, test } from 'vitest';
import { POLICIES } from '../../drivers/policies/index.ts';
import { actionSchema } from '../../seat/actions.ts';
import { stepsBetween } from '../../seat/directions.ts';
import { END_TURN, seatsNamed, startMatch } from '../support/barrier.ts';
import { city, gold, seatOf, stageBlank, stagedTable, tech, terrain, unit } from './table.ts';

/** Without what is public, or differs from one request to the next. */
const privatePart = ({ match, deadlineSeconds, standings, ...rest }) => rest;

test.each(['live', 'sealed'])(
  '%s: two worlds that differ only under the fog give a seat the same answers',
  async (turnMode) => {
    const shared = [
      city(0, 'Home', 4, 4),
      unit(0, 'Settlers', 5, 6),
      unit(0, 'Archers', 9, 4),
      unit(0, 'Diplomat', 9, 5),
      unit(0, 'Trireme', 4, 20),
      city(1, 'Border', 10, 4),
      unit(1, 'Phalanx', 9, 3),
    ];
    // Each makes as many things, since the engine numbers them in one sequence.
    const hidden = [
      [unit(1, 'Warriors', 10, 4), unit(1, 'Legion', 8, 9), unit(2, 'Workers', 6, 9), unit(3, 'Trireme', 8, 20)],
      [
        unit(1, 'Mech. Inf.', 10, 4, { veteran: 2 }),
        unit(1, 'Legion', 25, 12),
        unit(2, 'Armor', 26, 15),
        unit(3, 'Trireme', 20, 22),
        ...[5, 6, 7].flatMap((x) => [terrain('Mountains', x, 10), terrain('Lake', x, 11)]),
        tech(2, 'Alphabet'),
        gold(3, 900),
      ],
    ];

    async function answers(secrets) {
      await using match = await stageBlank([...shared, ...secrets], { turns: 6, turnMode });
      const me = seatOf({ match }, 0);
      const given = [];
      const ask = async (path) => given.push([path, (await match.call(0, path)).body]);
      for (let done = false; !done; { done } = await match.endTurns()) {
        const seen = await me.see();
        given.push(privatePart(seen));
        await ask(`/city?id=${seen.cities[0].id}`);
        await ask('/observe?format=png&width=256&height=192');
        for (const [x, y] of [
          [8, 9],
          [6, 9],
          [6, 11],
          [6, 14],
          [8, 20],
          [25, 12],
        ]) {
          await ask(`/map?x=${x}&y=${y}&radius=10`);
          for (const { id } of seen.units) {
            await ask(`/path?unit=${id}&x=${x}&y=${y}`);
            const aim = { unit: id, x, y };
            const probes = ['bribe', 'investigate'].map((action) => ({ type: 'unit_action', action, ...aim }));
            given.push(await match.move(0, { type: 'attack', ...aim }, ...probes));
          }
        }
        given.push(await match.move(0, { type: 'research', tech: 'Monarchy' }, { type: 'declare_war', seat: 2 }));
      }
      return [...given, privatePart(await me.see())];
    }

    const [first, second] = await Promise.all(hidden.map(answers));
    expect(first[0].units.find(({ type }) => type === 'Archers').attacks).toHaveLength(2);
    expect(second).toEqual(first);
  },
);

test("on every turn of a whole game, a seat knows exactly the tiles that the engine's save says it knows", async () => {
  await using match = await startMatch({ seats: seatsNamed('a', 'b', 'c') });
  const played = [0, 1, 2];
  let foreignUnitsSeen = 0;

  function expectWithinSight(seen, save) {
    const { map, seat } = seen;
    const [section] = save.slice(save.indexOf(`[player${seat}]`)).split(/\n\[/, 1);
    const rows = [...section.matchAll(/^map_t\d+="(.*)"$/gm)].map(([, row]) => row);
    expect(map.terrain.map((row) => row.replace(/[^?]/g, '.'))).toEqual(
      rows.map((row) => row.replace(/[^u]/g, '.').replaceAll('u', '?')),
    );
    const places = [...seen.sites, ...seen.foreignCities, ...seen.events.filter(({ x }) => x !== undefined)];
    for (const [x, y] of [...Object.values(map.extras).flat(), ...places.map(({ x, y }) => [x, y])]) {
      expect(rows[y][x]).not.toBe('u');
    }
    for (const foreign of seen.foreignUnits) {
      const steps = [...seen.units, ...seen.cities].map((own) => stepsBetween(own, foreign, map.width));
      expect(Math.min(...steps)).toBeLessThanOrEqual(2);
      expect(map.age[foreign.y][foreign.x]).toBe('0');
      foreignUnitsSeen++;
    }
  }

  let last;
  for (let turn = 1; turn <= 30; turn++) {
    await match.until((status) => status.turn === turn);
    const opening = await Promise.all(played.map((seat) => match.observe(seat)));
    await expect.poll(() => match.directory.save(turn)).toBeDefined();
    for (const seen of opening) expectWithinSight(seen, String(await match.directory.save(turn)));
    for (const seat of played) {
      await match.move(seat, ...POLICIES.scripted(opening[seat], 0).filter(({ type }) => type !== 'end_turn'));
    }
    last = await match.observe(0);
    await Promise.all(played.map((seat) => match.move(seat, END_TURN)));
  }
  expect(foreignUnitsSeen).toBeGreaterThan(10);

  // The engine sends everyone the whole map when the game ends.
  await match.untilDone();
  const after = await match.observe(0);
  expect(after.done).toBe(true);
  expect([after.map, after.foreignUnits, after.foreignCities]).toEqual([
    last.map,
    last.foreignUnits,
    last.foreignCities,
  ]);
});

describe('what is hidden stays hidden', () => {
  const table = stagedTable([
    unit(0, 'Spy', 10, 4),
    unit(0, 'Armor', 11, 5),
    unit(1, 'Workers', 11, 4),
    city(2, 'Unseen', 24, 12),
    unit(2, 'Legion', 24, 14),
    unit(2, 'Workers', 9, 4),
  ]);
  const [me, victim, third] = table.seats;

  test("a rival's unit or city and one that never existed get the same answer", async () => {
    const spy = (await me.unit('Spy')).id;
    const values = { dir: 'N', x: 24, y: 12, job: 'road', action: 'bribe', item: 'Warriors', building: 'Palace' };
    async function answersAbout(unit, city) {
      const all = { ...values, specialist: 'taxman', unit, city };
      const orders = actionSchema.options
        .filter(({ shape }) => shape.unit || shape.city)
        .map(({ shape }) => ({
          type: shape.type.value,
          ...Object.fromEntries(Object.entries(all).filter(([field]) => field in shape)),
        }));
      const aimed = [
        { type: 'unit_action', unit: spy, action: 'bribe', target: unit },
        { type: 'unit_action', unit: spy, action: 'investigate', city },
        { type: 'propose_treaty', seat: 2, clauses: [{ type: 'city', from: 'them', city }] },
      ];
      const lookups = [`/city?id=${city}`, `/path?unit=${unit}&x=1&y=1`];
      const { results } = await table.match.move(0, ...orders, ...aimed);
      expect(results.filter(({ ok }) => ok)).toEqual([]);
      return [results, await Promise.all(lookups.map(async (path) => (await table.match.call(0, path)).body))];
    }
    expect(await answersAbout((await third.unit('Legion')).id, (await third.city('Unseen')).id)).toEqual(
      await answersAbout(9000, 9001),
    );
  });

  test('an eliminated seat sees nothing new', async () => {
    const before = await victim.see();
    await me.does({ type: 'attack', unit: (await me.unit('Armor')).id, x: 11, y: 4 });
    await table.nextTurn();
    const dead = await victim.see();
    expect(dead).toMatchObject({ alive: false, units: [], map: { terrain: before.map.terrain } });
    await me.does(
      { type: 'say', text: 'now that it is gone' },
      { type: 'move', unit: (await me.unit('Armor')).id, dir: 'N' },
    );
    await table.nextTurn();
    expect({ ...(await victim.see()), turn: 0, deadlineSeconds: 0 }).toEqual({ ...dead, turn: 0, deadlineSeconds: 0 });
    expect((await victim.get('map', { x: 24, y: 12, radius: 0 })).tiles).toEqual([]);
  });
});
