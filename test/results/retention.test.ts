import { readdir, utimes } from 'node:fs/promises';
import { expect, onTestFinished, test } from 'vitest';
import { MatchDirectory } from '../../match/directory.ts';
import { meerkat, startServer } from '../support/server.ts';

test('prune deletes old frames and videos and nothing else, and a request brings them back', async () => {
  const server = await startServer();
  onTestFinished(() => server.stop());
  const { match } = await server.create({ turns: 2 });
  const video = async () => (await server.call('GET', `/media/${match}/world.mp4`)).status;
  await expect.poll(video).toBe(200);
  const directory = MatchDirectory.of(server.dataDirectory, match);
  const files = async () => (await readdir(directory.root, { recursive: true })).sort();
  const prune = async (days) => (await meerkat(['prune', '--days', days, '--data', server.dataDirectory])).stdout;

  const all = await files();
  const tenDaysAgo = new Date(Date.now() - 10 * 24 * 3600_000);
  for (const name of all) await utimes(directory.path(name), tenDaysAgo, tenDaysAgo);
  expect([await prune('11'), await files()]).toEqual(['freed 0.0 MB in 0 matches\n', all]);
  expect(await prune('9')).toMatch(/^freed \d\.\d MB in 1 match$/m);
  expect(await files()).toEqual(all.filter((name) => !/\.(png|mp4)$/.test(name)));
  expect((await meerkat(['verify', directory.root])).code).toBe(0);

  await expect.poll(video).toBe(200);
  await expect.poll(files).toEqual(all);
  expect(await prune('9')).toContain('0 matches');
});
