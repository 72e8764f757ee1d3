import { createHash } from 'node:crypto';
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { zstdCompressSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { verifyMatch } from '../../engine-image/barrier/verify.ts';
import { resolve } from '../../match/resolve.ts';
import { rowOf, seatsNamed, startMatch } from '../support/barrier.ts';

let source;
let onTurn5;

const resume = (turn, order = {}, from = source) =>
  startMatch({ resume: { match: from.id, turn }, ...order }, { dataDirectory: source.dataDirectory });

async function digestOf({ root }) {
  const files = (await readdir(root, { recursive: true, withFileTypes: true })).filter((file) => file.isFile());
  const contents = await Promise.all(files.map((file) => readFile(join(file.parentPath, file.name))));
  return createHash('sha256').update(Buffer.concat(contents)).digest('hex');
}

beforeAll(async () => {
  source = await startMatch({ seats: seatsNamed('kept', 'replaced', 'quitter'), turns: 7 });
  for (const seat of [0, 1]) {
    const { units } = await source.observe(seat);
    const explorer = units.find(({ type }) => type === 'Explorer').id;
    await source.move(
      seat,
      { type: 'found_city', unit: units[0].id, name: `東京${seat}` },
      { type: 'auto_explore', unit: explorer },
      { type: 'note', text: 'early' },
      { type: 'say', text: 'early' },
    );
  }
  await source.endTurns(2);
  await source.move(2, { type: 'forfeit' });
  await source.endTurns(2);
  onTurn5 = await source.observe(0);
  await source.move(0, { type: 'note', text: 'late' }, { type: 'say', text: 'late' });
  await source.endTurns(3);
});
afterAll(() => source.stop());

test('a resumed match carries the past over, shows nothing later, and leaves its source alone', async () => {
  const before = await digestOf(source.directory);
  await using match = await resume(5, { seats: seatsNamed('kept', 'newcomer', 'quitter'), turns: 6 });
  const status = await match.status();
  expect(status).toMatchObject({
    turn: 5,
    turns: 6,
    resumedFrom: source.id,
    resumedTurn: 5,
    seatsPending: ['Agent0', 'Agent1', 'Agent2'],
  });

  const { map, units, cities, chat, notes, you } = onTurn5;
  expect(await match.observe(0)).toMatchObject({ map, units, cities, chat, notes, you });
  expect(cities[0].name).toBe('東京0');
  expect(await match.observe(1)).toMatchObject({ notes: [], chat });
  expect(rowOf(status, 0)).toMatchObject({ actions: 2, unitTurns: 17 });
  expect(rowOf(status, 1)).toMatchObject({ challenger: 'newcomer', actions: 0, unitTurns: 0 });
  expect(await match.directory.recordedTurns()).toEqual([1, 2, 3, 4, 5]);

  // The DNF seat is its challenger's again, so the engine moves nothing for it.
  const positions = async () => (await match.observe(2)).units.map(({ id, x, y }) => [id, x, y]);
  await match.move(2, ...(await positions()).map(([unit]) => ({ type: 'wake', unit })));
  const parked = await positions();
  await match.endTurns();
  expect(await positions()).toEqual(expect.arrayContaining(parked));

  await match.kill();
  await match.start();
  expect(rowOf(await match.endTurns(), 2)).toMatchObject({ dnf: false });
  expect((await match.directory.record(5)).playedBy.slice(0, 4)).toEqual(['kept', 'replaced', null, null]);
  expect((await match.directory.record(6)).playedBy.slice(0, 4)).toEqual(['kept', 'newcomer', 'quitter', null]);
  expect(await verifyMatch(match.directory.root)).toContain(`inherited from match ${source.id}`);
  expect(await digestOf(source.directory)).toBe(before);

  await using again = await resume(undefined, {}, match);
  expect(await again.status()).toMatchObject({ turn: 6, turns: 30, resumedFrom: match.id });
  expect((await again.observe(1)).cities[0].name).toBe('東京1');
});

test('a missing save or a bad turn limit is refused with its cause', async () => {
  const find = (turn, turns, match = source.id) => resolve({ resume: { match, turn }, turns }, source.dataDirectory);
  await expect(find(8)).rejects.toMatchObject({ status: 404, message: expect.stringContaining('from turn 1 to 7') });
  await expect(find(1, 9, '0'.repeat(16))).rejects.toMatchObject({ status: 404 });
  await expect(find(5, 5)).rejects.toMatchObject({
    status: 400,
    message: expect.stringContaining('more than the resumed turn, 5'),
  });
});

test.each([
  ['cut short', 2, (bytes) => bytes.subarray(0, bytes.length >> 1)],
  [
    'with a changed byte',
    3,
    (bytes) => Buffer.concat([bytes.subarray(0, 900), Buffer.from([bytes[900] ^ 1]), bytes.subarray(901)]),
  ],
])('a save %s is rebuilt from the journal, and resumed', async (_name, turn, damage) => {
  await writeFile(source.directory.savePath(turn), damage(await readFile(source.directory.savePath(turn))));
  await using match = await resume(turn);
  expect(await match.observe(0)).toMatchObject({ turn, cities: [{ name: '東京0' }] });
});

test('a save that the engine cannot load fails the match and opens no new world', async () => {
  const save = String(await source.directory.save(4));
  await writeFile(source.directory.savePath(4), zstdCompressSync(save.replace('version=40', 'version=99')));
  await using match = await resume(4);
  expect(await match.status()).toMatchObject({
    phase: 'Failed',
    done: true,
    error: expect.stringContaining('cannot read the save'),
  });
});
