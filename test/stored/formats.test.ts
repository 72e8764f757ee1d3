// What users have stored must open whole in every later version. Never regenerate a folder here: add one.
import { execFileSync } from 'node:child_process';
import { cp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { MatchDirectory } from '../../match/directory.ts';
import { inFormat, MATCH_FIELDS } from '../../match/formats/fields.ts';
import { startMatch } from '../support/barrier.ts';
import { meerkat, scratchDirectory, startServer } from '../support/server.ts';

const FORMATS = [1, 2];

test.each(FORMATS)('the rules of format %i name every field that its fixture holds', async (format) => {
  const stored = new MatchDirectory(join(import.meta.dirname, `format-${format}`));
  const files = {
    scoreboard: stored.scoreboardPath(),
    recap: stored.recapPath(),
    record: join(stored.root, 'turns/T0002.json'),
  };
  for (const [what, path] of Object.entries(files)) {
    const value = JSON.parse(await readFile(path, 'utf8'));
    expect(inFormat(MATCH_FIELDS[format], what, value, undefined)).toEqual(value);
  }
});

test.each(FORMATS)('a match stored in format %i verifies, renders, answers its seats and resumes', async (format) => {
  const stored = new MatchDirectory(join(import.meta.dirname, `format-${format}`));
  const { id } = await stored.manifest();
  const dataDirectory = await scratchDirectory();
  onTestFinished(() => rm(dataDirectory, { recursive: true }));
  const { root } = MatchDirectory.of(dataDirectory, id);
  await cp(stored.root, root, { recursive: true });

  expect(await meerkat(['verify', root])).toMatchObject({ code: 0, stderr: '' });
  expect(await meerkat(['render', root])).toMatchObject({ code: 0, stderr: '' });
  await using finished = await startMatch({}, { dataDirectory, id });
  expect(await finished.observe(0, '?format=text')).toContain('"東京"');
  await using resumed = await startMatch({ resume: { match: id, turn: 2 } }, { dataDirectory });
  expect(await resumed.observe(0)).toMatchObject({
    turn: 2,
    cities: [{ name: '東京' }],
    notes: [{ text: 'a note' }],
    chat: [{ text: 'hello' }],
  });
});

test('a match of format 1 shows the corrected story, and still verifies with the recap that it stored', async () => {
  const dataDirectory = await scratchDirectory();
  execFileSync('tar', [
    '-xzf',
    join(import.meta.dirname, 'format-1-betrayal.tar.gz'),
    '--no-same-owner',
    '-C',
    dataDirectory,
  ]);
  const [id] = await readdir(join(dataDirectory, 'matches'));
  const { root, recapPath } = MatchDirectory.of(dataDirectory, id);
  const server = await startServer({ dataDirectory, render: false });
  onTestFinished(() => server.stop().then(() => rm(dataDirectory, { recursive: true })));
  const treatyIn = ({ moments }) => moments.find(({ text }) => text.includes('ceasefire'));

  const served = (await server.call('GET', `/bench/matches/${id}/recap`)).body;
  expect(treatyIn(served)).toMatchObject({ seat: 1, victim: 0, challenger: 'Red' });
  const stored = JSON.parse(await readFile(recapPath(), 'utf8'));
  expect(treatyIn(stored)).toMatchObject({ seat: 0, victim: 1 });
  expect(await meerkat(['verify', root])).toMatchObject({ code: 0 });

  treatyIn(stored).text = 'Nothing happened';
  await writeFile(recapPath(), JSON.stringify(stored));
  expect((await meerkat(['verify', root])).stderr).toContain('"moments" in recap.json differs');
});
