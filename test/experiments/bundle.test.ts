import { cp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { verifyBundle } from '../../experiments/bundle/verify.ts';
import { KEY, startProviders } from '../support/providers/index.ts';
import { meerkat, scratchDirectory } from '../support/server.ts';
import { experimentDocument, playerDocument, writeDocuments } from './fixtures.ts';

let data, bundle, providers;
beforeAll(async () => {
  data = await scratchDirectory();
  bundle = join(data, 'bundle');
  providers = await startProviders();
});
afterAll(async () => {
  await providers.close();
  await rm(data, { recursive: true });
});

/** A model defuser with a policy for its expert, in six matches of two turns. */
async function run(spec, name = 'sol-1') {
  const suite = { pairing: 'with_best_expert', turns: 2 };
  const model = { provider: 'openai', name, prices: { input: 1000, output: 1000 } };
  const file = await writeDocuments(data, [
    experimentDocument({ suite, roster: ['sol'], anchors: { expert: 'idle' }, ...spec }),
    playerDocument('sol', { model, identity: { displayName: 'Sol' } }),
    playerDocument('idle'),
  ]);
  const env = { ...providers.env, MEERKAT_HEARTBEAT_SECONDS: '0.5' };
  return meerkat(['run', file, '--data', data, '--no-render', '--json'], { env });
}
const exportIt = () => meerkat(['export', 'trial', '--out', bundle, '--data', data]);

test('a model that does not answer costs no match', async () => {
  expect(await run({}, 'unknown-model')).toMatchObject({ code: 1, stderr: expect.stringContaining('unknown-model') });
  expect(await readdir(data)).not.toContain('matches');
});

test('the spending cap holds an experiment, and a higher one lets it finish', async () => {
  const capped = await run({ spendingCapUsd: 0.5, parallelism: 1 });
  expect(capped).toMatchObject({ code: 1, stderr: expect.stringContaining('raise spendingCapUsd') });
  const { status } = JSON.parse(capped.stdout);
  expect(status.phase).toBe('Capped');
  expect(status.spentUsd).toBeGreaterThan(0.5);
  expect(await readdir(join(data, 'matches'))).toHaveLength(1);
  expect((await exportIt()).stderr).toContain('trial is not finished');

  const raised = await run({ spendingCapUsd: 1000, parallelism: 3 });
  expect(raised.code, raised.stderr).toBe(0);
  const { status: final, leaderboard } = JSON.parse(raised.stdout);
  expect(final).toMatchObject({ finished: 6, voided: 0 });
  expect(leaderboard.entries.find(({ label }) => label === 'sol + idle').costUsd).toBeCloseTo(final.spentUsd / 6, 1);
});

test('its bundle names the players, holds no secret, and verifies', async () => {
  expect((await exportIt()).stdout).toContain('wrote 6 matches');
  expect((await exportIt()).stderr).toContain('is not empty');
  const files = (await readdir(bundle, { recursive: true, withFileTypes: true })).filter((entry) => entry.isFile());
  const text = (await Promise.all(files.map((file) => readFile(join(file.parentPath, file.name), 'utf8')))).join();
  expect(text).toContain('"displayName": "Sol"');
  for (const secret of [KEY, providers.url, 'gsvc1.', 'eyJ', 'PRIVATE KEY']) expect(text).not.toContain(secret);
  expect(await meerkat(['verify', bundle])).toMatchObject({ code: 0, stdout: expect.stringContaining('6 of 6') });
});

async function altered(change) {
  const copy = join(data, 'altered');
  await rm(copy, { recursive: true, force: true });
  await cp(bundle, copy, { recursive: true });
  const edit = async (file, how) => {
    const value = JSON.parse(await readFile(join(copy, file), 'utf8'));
    how(value);
    await writeFile(join(copy, file), JSON.stringify(value));
  };
  const [id] = (await readdir(join(copy, 'matches'))).sort();
  await change(edit, `matches/${id}`, copy);
  return copy;
}

test.each([
  ['lacks 1 of its 6', (_, match, copy) => rm(join(copy, match), { recursive: true })],
  ['another seed', (edit, match) => edit(`${match}/match.json`, (manifest) => manifest.seed++)],
  ['another seating', (edit, match) => edit(`${match}/match.json`, ({ seats }) => seats.push(seats.shift()))],
  ['digest stated', (edit) => edit('bundle.json', ({ suite }) => suite.scenario.turns++)],
  ['players in bundle.json', (edit) => edit('bundle.json', ({ players }) => players.pop())],
  ['do not follow', (edit) => edit('bundle.json', ({ leaderboard }) => (leaderboard.entries[0].rating += 0.01))],
  ['newer meerkat', (edit) => edit('bundle.json', (whole) => whole.format++)],
])('an altered bundle is refused before any replay: %s', async (message, change) => {
  await expect(verifyBundle(await altered(change), () => expect.unreachable())).rejects.toThrow(message);
});

test('a result that the ratings do not show, but the replay contradicts, is refused', async () => {
  const copy = await altered((edit, match) => edit(`${match}/scoreboard.json`, ({ rank }) => rank[0].gold++));
  expect(await meerkat(['verify', copy])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/match [0-9a-f]{16}: /),
  });
});
