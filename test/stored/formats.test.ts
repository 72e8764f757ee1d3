// What users have stored must open whole in every later version. Never regenerate a folder here: add one.
import { cp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { MatchDirectory } from '../../match/directory.ts';

import { startMatch } from '../support/barrier.ts';
import { meerkat, scratchDirectory } from '../support/server.ts';

const FORMATS = [1];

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
