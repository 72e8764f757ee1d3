import { chmod, mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { MatchArchive } from '../../experiments/archive.ts';
import { areFair } from '../../experiments/planning/fair-starts.ts';
import { SHIPPED_SUITES } from '../../experiments/planning/shipped-suites.ts';
import { readRecord } from '../../experiments/record.ts';
import { MatchDirectory } from '../../match/directory.ts';
import { inBackground } from '../support/background.ts';
import { expectUsable, PHONE, startBrowser } from '../support/browser.ts';
import { descendants, isRunning } from '../support/processes.ts';
import { meerkat, scratchDirectory, startServer } from '../support/server.ts';
import { experimentDocument, playerDocument, storedMatch, storeMatch, writeDocuments } from './fixtures.ts';

const ROSTER = ['scripted', 'random', 'idle'];

let data, leaderboard;
beforeAll(async () => {
  data = await scratchDirectory();
});
afterAll(() => rm(data, { recursive: true }));

test('a real experiment ranks scripted above random and idle, though Redis and then the run itself are killed', {
  timeout: 600_000,
}, async () => {
  const suite = { seeds: SHIPPED_SUITES.smoke.seeds, turns: 15 };
  const players = ROSTER.map((policy) => playerDocument(policy, { policy }));
  const file = await writeDocuments(data, [experimentDocument({ suite, roster: ROSTER, parallelism: 3 }), ...players]);
  const args = ['run', file, '--data', data, '--no-render', '--json'];
  const temporary = join(data, 'tmp');
  await mkdir(temporary);
  await chmod(data, 0o711);
  const env = { MEERKAT_HEARTBEAT_SECONDS: '0.5', TMPDIR: temporary };
  const finished = () =>
    expect.poll(async () => (await readRecord(data, 'trial'))?.status.finished ?? 0, { timeout: 300_000 });

  const first = inBackground(args, env);
  onTestFinished(() => first.stop());
  await finished().toBeGreaterThanOrEqual(1);
  expect((await meerkat(args)).stderr).toContain('another "meerkat run" is playing');
  await finished().toBeGreaterThanOrEqual(15);

  const redis = descendants(first.pid).find(({ argv }) => argv[0].includes('redis-server'));
  process.kill(redis.pid, 'SIGKILL');
  await finished().toBeGreaterThanOrEqual(22);
  expect(first.stderr).toContain('Redis died');
  const children = descendants(first.pid);
  await first.stop('SIGKILL');
  await expect.poll(() => children.filter(isRunning)).toEqual([]);

  const second = await meerkat(args, { env });
  expect(second.code, second.stderr).toBe(0);
  expect((await readdir(temporary)).filter((name) => name.startsWith('meerkat'))).toEqual([]);
  const result = JSON.parse(second.stdout);
  leaderboard = result.leaderboard;
  expect(result.status).toMatchObject({ phase: 'Finished', finished: 30, voided: 0 });
  const ids = await readdir(join(data, 'matches'));
  expect(ids).toHaveLength(30);
  for (const id of ids) expect(areFair((await MatchDirectory.of(data, id).record(1)).starts)).toBe(true);
  const latest = (await new MatchArchive(data).matches())
    .sort((a, b) => a.manifest.createdAt.localeCompare(b.manifest.createdAt))
    .at(-1);
  expect((await meerkat(['verify', join(data, 'matches', latest.manifest.id)])).code).toBe(0);
  const [scripted, random, idle] = ROSTER.map((name) => leaderboard.entries.find(({ label }) => label === name));
  for (const entry of [scripted, random, idle]) expect(entry).toMatchObject({ matches: 30, dnfRate: 0 });
  for (const weaker of [random, idle]) {
    // An entry that never beats another has a very wide rating interval. Its margin's is narrow.
    const { margin } = leaderboard.pairs.find(({ a, b }) => a === scripted.id && b === weaker.id);
    expect(margin.interval[0]).toBeGreaterThan(0);
    expect(scripted.place).toBeLessThan(weaker.place);
  }

  const retuned = await writeDocuments(
    data,
    [experimentDocument({ suite, roster: ROSTER }), playerDocument('idle', { policy: 'random' })],
    'retuned.yaml',
  );
  expect((await meerkat(['run', retuned, '--data', data])).stderr).toContain(
    'idle has played in trial with other capabilities',
  );
});

test('the command, the API and the page give those ratings, apart from any other digest or resumed match', async () => {
  const hostile = '<img src=x onerror=alert(1)>';
  await storeMatch(data, storedMatch([{ name: hostile, score: 9 }], { experiment: 'other' }));
  await storeMatch(data, storedMatch([{ name: 'resumed' }], { digest: leaderboard.id, resumedFrom: '1'.repeat(16) }));
  const server = await startServer({ dataDirectory: data, render: false });
  onTestFinished(() => server.stop());
  const printed = async (...args) => (await meerkat(['ratings', ...args, '--data', data])).stdout;

  expect(JSON.parse(await printed('trial', '--json'))).toEqual([leaderboard]);
  expect(await printed('trial')).toMatch(/30 matches on 5 seeds[\s\S]+scripted[\s\S]+idle/);
  const { body: boards } = await server.call('GET', '/bench/ratings?suite=test');
  expect(boards).toHaveLength(2);
  expect(boards).toContainEqual(leaderboard);
  expect((await server.call('GET', '/bench/ratings?format=csv')).body).toBe(await printed('--csv'));

  const browser = await startBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.open(`${server.url}/leaderboard?suite=other`, PHONE);
  expect(await page.locator('.intervals bdi').first().textContent()).toBe(hostile);
  expect(await page.locator('.notice').first().textContent()).toContain('Too few seeds');

  await page.getByRole('link', { name: 'test, revision 1' }).click();
  const row = (name) => page.locator('.intervals .line', { hasText: name });
  const [scripted, idle] = [
    await row('scripted').locator('.span').boundingBox(),
    await row('idle').locator('.span').boundingBox(),
  ];
  expect(idle.x + idle.width).toBeLessThan(scripted.x);
  expect(await page.textContent('#board')).toMatch(/Each player plays alone.*speed does not matter/);
  expect(await page.locator('.pairs tbody tr').first().locator('td').last().textContent()).toMatch(/^>?9\d%\d+–0–0$/);
  // The names stay in view while the figures scroll.
  const name = page.locator('.pinned tbody th').first();
  const { x } = await name.boundingBox();
  await page.$eval('.pinned', (box) => box.scrollTo(1000, 0));
  expect((await name.boundingBox()).x).toBe(x);
  await expectUsable(page, 'leaderboard');

  await row('idle').getByRole('link').click();
  await page.waitForSelector('h1:has-text("idle")');
  expect(await page.locator('tbody tr').count()).toBe(30);
  expect(await page.locator('.rivals').first().textContent()).toMatch(/scripted \d+/);
  await expectUsable(page, 'entry');
  await page.locator('tbody a').first().click();
  await page.getByRole('link', { name: 'experiment trial' }).click();
  expect(await page.textContent('#progress')).toContain('30 of 30 finished');

  const out = join(data, 'site');
  expect((await meerkat(['site', 'trial', '--data', data, '--out', out])).stdout).toContain('wrote 30 matches');
  await page.goto(pathToFileURL(join(out, 'leaderboard', 'index.html')).href);
  await row('idle').getByRole('link').click();
  await page.locator('tbody a').first().click();
  await page.waitForSelector('#standings');
});
