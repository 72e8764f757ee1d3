import { readFile, rm, writeFile } from 'node:fs/promises';
import * as fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { countRecoveries, isCrashLooping } from '../../engine-image/barrier/crash-loop.ts';
import { Journal, parseJournal } from '../../engine-image/barrier/journal.ts';
import { MatchDirectory } from '../../match/directory.ts';
import { scratchDirectory } from '../support/server.ts';

const SEEDED = { seed: 1, numRuns: 500 };
const MANIFEST = Buffer.from('{"id":"one"}');
const ENTRIES = ['plain', 'two\nlines', '東京 \u2028', '"},{"'].map((text, at) => ({
  type: 'message',
  seat: 0,
  role: 'defuser',
  text,
  turn: at + 1,
}));

let directory;
let bytes;

async function append(entries) {
  const { journal } = await Journal.open(directory);
  for (const entry of entries) journal.append(entry);
  await journal.close();
  return readFile(directory.journalPath());
}

beforeAll(async () => {
  directory = new MatchDirectory(await scratchDirectory());
  await writeFile(directory.manifestPath(), MANIFEST);
  bytes = await append(ENTRIES);
});
afterAll(() => rm(directory.root, { recursive: true }));

const linesBefore = (offset) => bytes.subarray(0, offset).filter((byte) => byte === 10).length;

test('cut anywhere, it gives exactly the whole lines', () => {
  for (let size = 0; size <= bytes.length; size++) {
    expect(parseJournal(MANIFEST, bytes.subarray(0, size)).entries).toEqual(ENTRIES.slice(0, linesBefore(size)));
  }
});

test('a changed byte is an error that names the line, unless it tears the last one', async () => {
  await fc.assert(
    fc.property(fc.nat(bytes.length - 1), fc.integer({ min: 1, max: 255 }), (at, flip) => {
      const damaged = Buffer.from(bytes);
      damaged[at] ^= flip;
      const line = linesBefore(at);
      const isLast = !damaged.subarray(bytes.lastIndexOf(10, Math.max(0, at - 1)) + 1, -1).includes(10);
      if (isLast) expect(parseJournal(MANIFEST, damaged).entries).toEqual(ENTRIES.slice(0, line));
      else expect(() => parseJournal(MANIFEST, damaged)).toThrow(`at line ${line + 1}`);
    }),
    SEEDED,
  );
});

test('random bytes never yield an entry', async () => {
  await fc.assert(
    fc.property(fc.uint8Array(), (noise) => {
      const followed = Buffer.concat([noise, Buffer.from('\n'), bytes]);
      expect(() => parseJournal(MANIFEST, followed)).toThrow('at line 1');
    }),
    SEEDED,
  );
});

test('it belongs to one manifest', () => {
  expect(() => parseJournal(Buffer.from('{"id":"two"}'), bytes)).toThrow(
    'turn 1: the journal or match.json was damaged or edited',
  );
});

test('writing goes on after a torn line', async () => {
  await writeFile(directory.journalPath(), Buffer.concat([bytes, bytes.subarray(0, 40)]));
  expect(parseJournal(MANIFEST, await append([ENTRIES[0]])).entries).toEqual([...ENTRIES, ENTRIES[0]]);
});

test('one that has lost what was on disk is refused, and left as it is', async () => {
  await writeFile(directory.journalPath(), bytes.subarray(0, -5));
  await expect(append([ENTRIES[0]])).rejects.toThrow('journal.jsonl is cut short');
  expect(await readFile(directory.journalPath())).toEqual(bytes.subarray(0, -5));
});

test('only quick crashes with no progress between them are a loop', () => {
  const now = Date.parse('2027-01-01T12:00:00Z');
  const starts = (count, at = '2027-01-01T11:59:00Z') => Array(count).fill({ type: 'start', at });
  expect(isCrashLooping(starts(6), now)).toBe(true);
  expect(isCrashLooping(starts(5), now)).toBe(false);
  expect(isCrashLooping(starts(9, '2027-01-01T09:00:00Z'), now)).toBe(false);
  for (const type of ['move', 'turn', 'stop'])
    expect(isCrashLooping([...starts(5), { type }, ...starts(5)], now)).toBe(false);
  expect(countRecoveries([...starts(1), { type: 'stop' }, ...starts(2)])).toBe(2);
});
