import { writeFile } from 'node:fs/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { MatchDirectory } from '../../match/directory.ts';
import { storedMatch, storeMatch } from '../experiments/fixtures.ts';
import { descendants, isRunning } from '../support/processes.ts';
import { startServer } from '../support/server.ts';

let server;
beforeAll(async () => {
  server = await startServer({ render: false });
});
afterAll(() => server.stop());

const wonBy = (name, digit) => storedMatch([{ name, score: 9 }], { digest: digit.repeat(64) });
const ratings = (digit) => server.call('GET', `/bench/ratings?suite=${digit.repeat(8)}`);
const leader = async (digit) => (await ratings(digit)).body[0].entries[0].label;

test('requests that arrive together each get the suite that they asked for', async () => {
  await storeMatch(server.dataDirectory, wonBy('first', 'a'));
  await storeMatch(server.dataDirectory, wonBy('second', 'b'));
  expect(await Promise.all([...'abba'].map(leader))).toEqual(['first', 'second', 'second', 'first']);
});

test('a match that cannot be read is named in the log and left out; once mended, it is rated', async () => {
  const match = wonBy('third', 'c');
  const manifest = MatchDirectory.of(server.dataDirectory, match.manifest.id).manifestPath();
  await storeMatch(server.dataDirectory, match);
  await writeFile(manifest, '{}');
  expect((await ratings('c')).status).toBe(404);
  await expect.poll(server.log).toContain(`${manifest} is damaged`);

  await storeMatch(server.dataDirectory, match);
  expect(await leader('c')).toBe('third');
});

test('an unknown suite or reference is refused, and a name that fits several picks none', async () => {
  expect(await server.call('GET', '/bench/ratings?suite=nonesuch')).toMatchObject({
    status: 404,
    body: { error: expect.stringContaining('choose from trial, test') },
  });
  expect((await server.call('GET', '/bench/ratings?reference=nobody')).status).toBe(404);
  expect((await server.call('GET', '/bench/ratings?suite=aaaaaa&reference=first')).body[0].reference).toBe('first');
  expect((await server.call('GET', '/leaderboard?suite=test')).status).toBe(300);
});

test.each(['SIGTERM', 'SIGKILL'])('the process that rates does not outlive a server that gets %s', async (signal) => {
  const doomed = await startServer({ render: false });
  expect((await doomed.call('GET', '/bench/ratings')).body).toEqual([]);
  const [rater] = descendants(doomed.pid, 'rater');
  await doomed.stop(signal);
  await expect.poll(() => isRunning(rater)).toBe(false);
});

test("turns lost to a model's failures show on the leaderboard", async () => {
  const defuser = {
    calls: 9,
    inputTokens: 0,
    cachedInputTokens: 0,
    outputTokens: 0,
    latencyMs: 0,
    failures: {},
    lostTurns: 3,
  };
  await storeMatch(
    server.dataDirectory,
    storedMatch([{ name: 'fumbler', score: 9, reported: { defuser } }], { digest: 'e'.repeat(64) }),
  );
  const [{ id, entries }] = (await ratings('e')).body;
  expect(entries[0]).toMatchObject({ label: 'fumbler', lostTurns: 3 });
  const page = (await server.call('GET', `/leaderboard?suite=${id}&entry=${entries[0].id}`)).body;
  expect(page).toContain('<dt>Lost turns</dt><dd><b>3</b>');
});
