import { expect, test } from 'vitest';
import { DIRECTIONS } from '../../seat/directions.ts';
import { stageMatch } from '../support/staged.ts';
import { seatOf } from './table.ts';

const ACTIONS = Number(process.env.MEERKAT_TEST_OFFERS ?? 500);
const ACTIONS_PER_TURN = 125;
const SEED = Number(process.env.MEERKAT_TEST_SEED ?? 42);

/** Two late-game empires with every type of unit, strewn among each other over a generated world. */
const LATE_GAME = `
local land, sea, homes = {}, {}, {}
for tile in whole_map_iterate() do
  if tile.x < 14 and tile.y > 3 and tile.y < 20 then table.insert(tile.terrain:class_name() == "Land" and land or sea, tile) end
end
for n = 1, #land, 2 do edit.create_extra(land[n], "Road") end
local function free(seat, tiles)
  for _ = 1, 200 do
    local tile, held = tiles[random(1, #tiles)], false
    for other in tile:units_iterate() do held = held or other.owner ~= P(seat) end
    if not held and (not tile:city() or tile:city().owner == P(seat)) then return tile end
  end
end
for n = 0, 7 do
  local tile = free(n % 2, land)
  if not tile:city_exists_within_max_city_map(true) or n < 2 then homes[n % 2] = city(n % 2, "City " .. n, tile.x, tile.y) or homes[n % 2] end
end
for seat = 0, 1 do
  gold(seat, 40000)
  for id = 1, 87 do if id % 9 ~= seat then edit.give_tech(P(seat), find.tech_type(id), 0, false, "script") end end
  for id = 0, 49 do
    local kind = find.unit_type(id)
    local tile = free(seat, kind:can_exist_at_tile(land[1]) and land or sea)
    if not kind:has_flag("NoHome") then edit.create_unit(P(seat), tile, kind, id % 3, nil, -1) end
  end
  for _, name in ipairs({"Warriors", "Settlers", "Engineers", "Paratroopers", "Spy", "Freight"}) do
    unit(seat, name, homes[seat].tile.x, homes[seat].tile.y, homes[seat])
    for _ = 1, 2 do local tile = free(seat, land) unit(seat, name, tile.x, tile.y, homes[seat]) end
  end
end`;

const NEEDS_A_TARGET = new Set(['move', 'goto', 'work', 'attack', 'unit_action']);

/** Everything that an observation offers, each under a label that says what kind of offer it is. */
function offersIn({ units, cities, you }) {
  const unitOffers = ({ id: unit, type, activity, can, jobs = [], attacks = [], unitActions = [] }) =>
    [
      ...can.filter((type) => !NEEDS_A_TARGET.has(type)).map((type) => [type, { type, unit }]),
      ...(can.includes('move') ? [['move', { type: 'move', unit, anyWay: true }]] : []),
      ...jobs.map((job) => [job, { type: 'work', unit, job }]),
      ...attacks.map(({ x, y }) => ['attack', { type: 'attack', unit, x, y }]),
      ...unitActions
        .filter(({ x }) => x !== undefined)
        .map((aim) => [aim.action, { type: 'unit_action', unit, ...aim }]),
    ].map(([kind, action]) => ({ kind, label: `${kind} ${type} ${activity}`, action }));
  const cityOffers = ({ id: city, canBuild, buyCost }) => [
    ...canBuild.map(({ item }) => ({ kind: 'build', label: item, action: { type: 'set_production', city, item } })),
    ...(buyCost <= you.gold ? [{ kind: 'buy', label: 'buy', action: { type: 'buy', city } }] : []),
  ];
  return [
    ...units.flatMap(unitOffers),
    ...cities.flatMap(cityOffers),
    ...you.research.options.map(({ tech }) => ({ kind: 'research', label: tech, action: { type: 'research', tech } })),
  ];
}

/** What a seat cannot know before it asks. */
const UNFORESEEABLE = /^it costs \d+ gold/;
const WEIGHTS = { disband: 6, nuke: 20, build: 0.15, attack: 0.3 };

test('whatever an observation offers is accepted', async () => {
  await using match = await stageMatch(LATE_GAME, { seed: SEED, turns: 100 });
  const tried = new Map();
  const timesTried = (key) => tried.get(key) ?? 0;
  const staleness = ({ kind, label }) => timesTried(kind) * (WEIGHTS[kind] ?? 1) + 3 * timesTried(label);
  const refused = [];

  for (let step = 1; step <= ACTIONS; step++) {
    const seat = step % 2;
    const [offer] = offersIn(await seatOf({ match }, seat).get('observe')).sort((a, b) => staleness(a) - staleness(b));
    for (const key of new Set([offer.kind, offer.label])) tried.set(key, timesTried(key) + 1);
    const { anyWay, ...action } = offer.action;
    let result;
    // `move` promises that some direction is open.
    for (const dir of anyWay ? DIRECTIONS : [undefined]) {
      result = await match.act(seat, { ...action, dir });
      if (result.ok) break;
    }
    if (!result.ok && !UNFORESEEABLE.test(result.error)) refused.push(`${offer.label}: ${result.error}`);
    if (step % ACTIONS_PER_TURN === 0) await match.endTurns();
  }

  expect([...new Set(refused)]).toEqual([]);
  const expected = ['attack', 'upgrade', 'pillage', 'transform', 'railroad', 'bribe', 'sabotage_unit', 'build', 'buy'];
  expect([...tried.keys()]).toEqual(expect.arrayContaining(expected));
});
