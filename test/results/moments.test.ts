import { beforeAll, expect, test } from 'vitest';
import { Cast } from '../../match/recap/cast.ts';
import { recapDifference } from '../../match/recap/difference.ts';
import { MOMENT_KINDS } from '../../match/recap/format.ts';
import { leadChanges } from '../../match/recap/moments/scores.ts';
import { buildRecap } from '../../match/recap/recap.ts';
import { seatsNamed, startMatch } from '../support/barrier.ts';
import { stageMatch } from '../support/staged.ts';
import { emptyStrip, playBetrayal } from '../support/war.ts';

let recap;
const ofKind = (wanted) => recap.moments.filter(({ kind }) => kind === wanted);

beforeAll(async () => {
  await using match = await playBetrayal({ red: 0, blue: 1 });
  recap = await buildRecap(match.directory);
});

test('a short war holds every kind of moment but a DNF', () => {
  expect(new Set([...recap.moments.map(({ kind }) => kind), 'dnf'])).toEqual(new Set(MOMENT_KINDS));
});

test('each score is the sum of its parts', () => {
  for (const { score, scoreParts } of recap.history.flatMap(({ seats }) => seats)) {
    expect(Object.values(scoreParts).reduce((sum, points) => sum + points)).toBe(score);
  }
  const { citizens, scoreParts } = recap.history[1].seats[1];
  expect([citizens > 5, scoreParts.citizens]).toEqual([true, citizens]);
});

test('two who tie take the lead together from a leader that is behind them both', () => {
  const entry = (turn, ...scores) => ({ turn, seats: scores.map((score, seat) => ({ seat, score, alive: true })) });
  const history = [entry(1, 0, 0, 0), entry(2, 2, 1, 1), entry(3, 2, 2, 1), entry(4, 2, 3, 3), entry(5, 2, 3, 4)];
  expect(leadChanges({ history, standings: [], cast: new Cast(recap) }).map(({ text }) => text)).toEqual([
    'Red took the lead',
    'Blue and c took the lead from Red',
    'c took the lead from Blue',
  ]);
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
  ['war', { turn: 2, seat: 0, victim: 1, text: 'Red broke its ceasefire with Blue, and declared war' }],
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

test('a ceasefire that runs out has no betrayer', async () => {
  const meeting = (world) => {
    const { x, y } = emptyStrip(world);
    return `unit(0, "Explorer", ${x}, ${y}) unit(1, "Explorer", ${x + 1}, ${y})`;
  };
  await using match = await stageMatch(meeting, { seats: seatsNamed('Red', 'Blue'), turns: 19 });
  await match.act(1, { type: 'propose_treaty', seat: 0, clauses: [{ type: 'ceasefire' }] });
  expect(await match.act(0, { type: 'accept_treaty', seat: 1 })).toMatchObject({ ok: true });
  await match.endTurns(19);
  const lapse = (await buildRecap(match.directory)).moments.find(({ text }) => text.includes('Red and Blue ran out'));
  expect(lapse).toMatchObject({ kind: 'war', text: 'The ceasefire between Red and Blue ran out' });
  expect(lapse).not.toHaveProperty('victim');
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
