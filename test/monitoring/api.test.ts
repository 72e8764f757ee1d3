import { mkdir, utimes, writeFile } from 'node:fs/promises';
import { afterAll, expect, test } from 'vitest';
import { MatchDirectory } from '../../match/directory.ts';
import { blankScoreboard, failedScoreboard } from '../../match/scoreboard.ts';
import { startServer } from '../support/server.ts';

const server = await startServer({ env: { FFMPEG_PATH: '/bin/false' } });
afterAll(() => server.stop());

const scrape = async () => (await server.call('GET', '/metrics')).body;

async function store(id, scoreboard) {
  const directory = MatchDirectory.of(server.dataDirectory, id);
  await mkdir(directory.root, { recursive: true });
  await writeFile(directory.scoreboardPath(), scoreboard);
  return directory;
}

test('a caller cannot make labels', async () => {
  await scrape();
  for (const path of ['/made-up', '/bench/matches/made-up', '/metrics/matches/made-up']) await server.call('GET', path);
  const metrics = await scrape();
  expect(metrics).toContain('meerkat_http_requests_total{route="GET /bench/matches/:id",status="404"} 1');
  expect(metrics).toContain('meerkat_http_requests_total{route="other",status="404"} 1');
  expect(metrics).not.toContain('made-up');
});

test('a failed match shows for half an hour, even beside one that cannot be read', async () => {
  const id = 'f'.repeat(16);
  const blank = blankScoreboard({ id, scenario: 'arena', turns: 9, challengers: [] });
  await store('0'.repeat(16), '{"match":');
  const directory = await store(id, JSON.stringify(failedScoreboard(blank, 'the replay diverged')));
  expect(await scrape()).toContain(`meerkat_match_failed{match="${id}"} 1`);
  const then = new Date(Date.now() - 31 * 60_000);
  await utimes(directory.root, then, then);
  expect(await scrape()).not.toContain(id);
});

test('a match leaves the targets when it is deleted, and its failed render still shows', async () => {
  const { match } = await server.create({ challengers: ['a'] });
  const instances = async () =>
    (await server.call('GET', '/metrics/targets')).body.map(({ labels }) => labels.instance);
  expect(await instances()).toEqual([match]);
  await expect.poll(scrape, { interval: 200 }).toContain(`meerkat_match_in_play{match="${match}"} 1`);
  await server.harness('DELETE', `/bench/matches/${match}`);
  expect(await instances()).toEqual([]);
  await expect.poll(scrape, { interval: 200 }).toContain(`meerkat_render_failed{match="${match}"} 1`);
  expect(await scrape()).not.toContain('meerkat_match_in_play');
});
