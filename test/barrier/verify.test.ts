import { cp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { zstdCompressSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { MatchDirectory } from '../../match/directory.ts';
import { buildRecap } from '../../match/recap/recap.ts';
import { seatsNamed, startMatch } from '../support/barrier.ts';
import { forgeJournal } from '../support/forgery.ts';
import { playScripted } from '../support/policies.ts';
import { meerkat } from '../support/server.ts';

let match;

beforeAll(async () => {
  match = await startMatch({ seats: seatsNamed('a', 'b'), turns: 6 });
  await match.move(0, { type: 'fly' });
  await playScripted(match, [0, 1]);
  await match.untilDone();
  await writeFile(match.directory.recapPath(), JSON.stringify(await buildRecap(match.directory)));
});
afterAll(() => match.stop());

const editText = async (path, change) => writeFile(path, change(await readFile(path, 'utf8')));
const editJson = (path, change) =>
  editText(path, (text) => {
    const value = JSON.parse(text);
    change(value);
    return JSON.stringify(value);
  });

test('an untouched match passes', async () => {
  expect(await meerkat(['verify', match.directory.root])).toMatchObject({
    code: 0,
    stdout: `Match ${match.id}: turns 1 to 6 replay to the recorded standings.\n`,
  });
});

test.concurrent.for([
  [
    'a score in the recap',
    (d) => editJson(d.recapPath(), (recap) => recap.history[3].seats[0].score++),
    'turn 4: "history" in recap.json',
  ],
  [
    "the recap's standings",
    (d) => editJson(d.recapPath(), (recap) => recap.standings.reverse()),
    'turn 7: "standings" in recap.json',
  ],
  [
    'the scoreboard',
    (d) => editJson(d.scoreboardPath(), (board) => board.rank[0].score++),
    'turn 7: the final scoreboard differs',
  ],
  ['a record', (d) => editJson(d.recordPath(2), (record) => record.seats[1].gold++), 'turn 2: the record differs'],
  [
    'a save',
    async (d) =>
      writeFile(d.savePath(3), zstdCompressSync(String(await d.save(3)).replace(/\ngold=\d+/, '\ngold=999'))),
    'turn 3: the save differs',
  ],
  [
    'a label in match.json',
    (d) => editText(d.manifestPath(), (text) => text.replace('"a"', '"z"')),
    'turn 1: the journal or match.json',
  ],
  [
    'a line of the journal',
    (d) => editText(d.journalPath(), (text) => text.replace(/"illegal":\d([^\n]*"turn":5\}\})/, '"illegal":7$1')),
    'turn 5: the journal was damaged or edited',
  ],
  ["the journal's end", (d) => editText(d.journalPath(), (text) => text.slice(0, -9)), 'turn 6: the journal ends here'],
  [
    'orders, with new links',
    (d) => forgeJournal(d, ({ type, turn }) => type === 'move' && turn === 1 && { steps: [] }),
    'turn 2: the replay diverged',
  ],
  [
    'a count, with new links',
    (d) => forgeJournal(d, ({ type }) => type === 'move' && { illegal: 0 }),
    "turn 1: in the journal, seat 0's counts of actions are not those of its move's results",
  ],
  [
    'in a chat command',
    (d) => forgeJournal(d, ({ type }) => type === 'move' && { steps: [{ seat: 0, requests: ['AAcAGgEvAA=='] }] }),
    'a request that meerkat never sends',
  ],
])('editing %s fails', async ([name, edit, error], { expect }) => {
  const copy = new MatchDirectory(join(match.dataDirectory, name));
  await cp(match.directory.root, copy.root, { recursive: true });
  await edit(copy);
  expect(await meerkat(['verify', copy.root])).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining(error),
  });
});

test('a folder that is no match is named', async () => {
  expect(await meerkat(['verify', match.dataDirectory])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('has no match.json'),
  });
});
