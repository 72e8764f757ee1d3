import { beforeAll, expect, test } from 'vitest';
import { recapDifference } from '../../match/recap/difference.ts';
import { MOMENT_KINDS } from '../../match/recap/format.ts';
import { buildRecap } from '../../match/recap/recap.ts';
import { seatsNamed, startMatch } from '../support/barrier.ts';
import { stageMatch } from '../support/staged.ts';

/** The west end of three tiles of open land in a row, out of sight of every unit. */
function emptyStrip({ width, height, terrain, terrainNames, units }) {
  const isOpen = (x, y) => ['Grassland', 'Plains'].includes(terrainNames[terrain[y * width + x]]);
  const isFar = (x, y) => units.every((unit) => Math.max(Math.abs(unit.x - x), Math.abs(unit.y - y)) > 2);
  const tiles = Array.from({ length: width * height }, (_, at) => ({ x: at % width, y: Math.floor(at / width) }));
  return tiles.find(({ x, y }) => x + 2 < width && [0, 1, 2].every((dx) => isOpen(x + dx, y) && isFar(x + dx, y)));
}

let recap, strip;
const ofKind = (wanted) => recap.moments.filter(({ kind }) => kind === wanted);

/** Blue grows Troy and leads. Red breaks their ceasefire, kills Blue's workers and takes Troy. The rest disband. */
beforeAll(async () => {
  const stage = (world) => {
    strip = emptyStrip(world);
    const { x, y } = strip;
    return `city(1, "Troy", ${x + 2}, ${y}) clear(1)
      for i = 1, 6 do unit(1, "Settlers", ${x + 2}, ${y}) end
      for i = 1, 2 do unit(1, "Workers", ${x + 1}, ${y}) unit(0, "Armor", ${x}, ${y}) end`;
  };
  await using match = await stageMatch(stage, { seats: seatsNamed('Red', 'Blue', 'c', 'd', 'twin', 'twin') });
  const idsOf = async (seat, type = undefined) =>
    (await match.observe(seat)).units.filter((unit) => !type || unit.type === type).map(({ id }) => id);
  const play = async (seat, ...actions) =>
    expect((await match.move(seat, ...actions)).results).toEqual(
      actions.map(() => expect.objectContaining({ ok: true })),
    );

  const [[settlers], [tank, reserve]] = [await idsOf(0, 'Settlers'), await idsOf(0, 'Armor')];
  await play(0, { type: 'found_city', unit: settlers, name: 'Rome' }, { type: 'say', text: 'Beware' });
  await play(1, ...(await idsOf(1, 'Settlers')).map((unit) => ({ type: 'join_city', unit })));
  await play(0, { type: 'propose_treaty', seat: 1, clauses: [{ type: 'ceasefire' }] });
  await play(1, { type: 'accept_treaty', seat: 0 });
  for (const seat of [2, 3, 4, 5]) await play(seat, ...(await idsOf(seat)).map((unit) => ({ type: 'disband', unit })));
  await match.endTurns();

  await play(0, { type: 'declare_war', seat: 1 }, { type: 'attack', unit: tank, x: strip.x + 1, y: strip.y });
  await play(
    0,
    { type: 'move', unit: reserve, dir: 'E' },
    { type: 'attack', unit: reserve, x: strip.x + 2, y: strip.y },
  );
  await match.endTurns();
  await match.untilDone();
  recap = await buildRecap(match.directory);
});

test('a short war holds every kind of moment', () => {
  expect(new Set(recap.moments.map(({ kind }) => kind))).toEqual(new Set(MOMENT_KINDS));
});

test.each([
  ['city_founded', { turn: 1, seat: 0, challenger: 'Red', text: 'Red founded its first city, Rome' }],
  ['say', { turn: 1, seat: 0, text: 'Red to everyone: “Beware”' }],
  ['score_swing', { turn: 1, seat: 1, text: expect.stringMatching(/^Blue gained \d+ points/) }],
  ['attack', { turn: 2, seat: 0, victim: 1, text: 'Red attacked Blue: Armor beat Workers' }],
  ['units_lost', { turn: 2, seat: 1, by: 0, text: 'Blue lost 2 units to Red' }],
  ['city_captured', { turn: 2, seat: 0, victim: 1, city: 'Troy', text: 'Red captured Troy from Blue' }],
  ['city_lost', { turn: 2, seat: 1, by: 0, text: 'Blue lost Troy to Red' }],
  ['lead_change', { turn: 2, seat: 0, text: 'Red took the lead from Blue', weight: 90 }],
  ['eliminated', { turn: 2, seat: 1, text: 'Blue was eliminated' }],
  ['eliminated', { turn: 1, seat: 5, challenger: 'twin', text: 'twin (Agent5) was eliminated' }],
  ['war', { turn: 2, text: 'Red and Blue went from ceasefire to war' }],
  ['war', { turn: 2, seat: 0, victim: 1, text: 'War: Red struck first against Blue' }],
  ['victory', { turn: 2, shownOn: 3, seat: 0, text: 'Red won by conquest' }],
])('%s: %j', (kind, moment) => {
  expect(ofKind(kind)).toContainEqual(expect.objectContaining(moment));
});

test('what decided the match weighs most', () => {
  const kinds = recap.moments.toSorted((a, b) => b.weight - a.weight).map(({ kind }) => kind);
  expect([...new Set(kinds)].slice(0, 5)).toEqual(['victory', 'eliminated', 'lead_change', 'city_captured', 'war']);
});

test('among the engine’s own AIs, first contacts weigh least and a seat has one attack moment a turn', async () => {
  await using match = await startMatch({ seats: [], turns: 60 });
  await match.untilDone();
  const { moments, relations, standings } = await buildRecap(match.directory);

  const contacts = moments.filter(({ text }) => text.includes(' met'));
  expect(contacts).toHaveLength(relations.filter(({ from, to }) => from === 'no_contact' && to === 'war').length);
  expect(moments.toSorted((a, b) => a.weight - b.weight).slice(0, contacts.length)).toEqual(contacts);
  const attacks = moments.filter(({ kind }) => kind === 'attack');
  expect(new Set(attacks.map(({ seat, turn }) => `${seat} ${turn}`)).size).toBe(attacks.length);
  expect([contacts.length > 0, attacks.some(({ text }) => text.includes('times'))]).toEqual([true, true]);
  expect(moments.at(-1)).toMatchObject({ kind: 'victory', seat: standings[0].seat, turn: 60 });
});

test('an edit to a stored recap is found, at its first turn', () => {
  const stored = JSON.parse(JSON.stringify(recap));
  expect(recapDifference(stored, recap)).toBeUndefined();
  stored.standings[0].score++;
  expect(recapDifference(stored, recap)).toEqual({ field: 'standings' });
  stored.history[1].seats[0].gold++;
  expect(recapDifference(stored, recap)).toEqual({ field: 'history', turn: 2 });
  stored.chat.pop();
  expect(recapDifference(stored, recap)).toEqual({ field: 'chat', turn: 1 });
  expect(recapDifference(null, recap)).toEqual({ field: 'format' });
});
