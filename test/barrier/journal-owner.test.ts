// Barriers that share a journal with no lock between them, as when a file system has lost it.
import { readdir, rm, writeFile } from 'node:fs/promises';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { Journal, readJournal } from '../../engine-image/barrier/journal.ts';
import { takeJournal } from '../../engine-image/barrier/journal-owner.ts';
import { MatchDirectory } from '../../match/directory.ts';
import { scratchDirectory } from '../support/server.ts';

async function newDirectory() {
  const directory = new MatchDirectory(await scratchDirectory());
  onTestFinished(() => rm(directory.root, { recursive: true }));
  await writeFile(directory.manifestPath(), '{}');
  return directory;
}

function write(journal, text) {
  journal.append({ type: 'message', text, turn: 1 });
  return journal.durable();
}
const stored = async (directory) => (await readJournal(directory)).entries.map(({ text }) => text);

test('an earlier barrier can neither add to the journal, nor cut it, nor take it back', async () => {
  const directory = await newDirectory();
  const { journal: earlier } = await Journal.open(directory, undefined, 1000);
  await write(earlier, 'before');
  const { journal: later } = await Journal.open(directory, undefined, 2000);
  await write(later, 'after');
  await expect(write(earlier, 'too late')).rejects.toThrow('taken the match over');
  await earlier.close();
  await expect(Journal.open(directory, undefined, 1000)).rejects.toThrow('taken the match over');
  await write(later, 'still');
  await later.close();
  expect(await stored(directory)).toEqual(['before', 'after', 'still']);
});

test('a barrier that stalls while it takes the journal cannot put back an old copy', async () => {
  const directory = await newDirectory();
  const stalled = takeJournal(directory, undefined, async () => {
    const contents = await readJournal(directory);
    const { journal } = await Journal.open(directory);
    await write(journal, 'meanwhile');
    await journal.close();
    return contents;
  });
  await expect(stalled).rejects.toThrow('ENOENT');
  expect(await stored(directory)).toEqual(['meanwhile']);
  expect((await readdir(directory.root)).filter((name) => name.includes('copy'))).toEqual([]);
});

test('however barriers overlap, the journal stays whole and holds all that any of them acknowledged', async () => {
  const headStarts = fc.array(fc.nat(12), { minLength: 2, maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(headStarts, async (delays) => {
      const directory = await newDirectory();
      const acknowledged = [];
      async function barrier(delay, number) {
        for (let step = 0; step < delay * number; step++) await readdir(directory.root);
        const { journal } = await Journal.open(directory);
        try {
          for (const text of [1, 2, 3, 4].map((move) => `${number}:${move}`)) {
            await write(journal, text);
            acknowledged.push(text);
          }
        } finally {
          await journal.close();
        }
      }
      await Promise.allSettled(delays.map(barrier));
      expect(await stored(directory)).toEqual(expect.arrayContaining(acknowledged));
    }),
    { seed: 18, numRuns: 60 },
  );
});
