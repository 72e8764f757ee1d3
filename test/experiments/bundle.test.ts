import { createHash } from 'node:crypto';
import { cp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { verifyMatch } from '../../engine-image/barrier/verify.ts';
import { MatchArchive, participants } from '../../experiments/archive.ts';
import { boardOf } from '../../experiments/bundle/contents.ts';
import { verifyBundle } from '../../experiments/bundle/verify.ts';
import { suiteDigest } from '../../experiments/planning/suite.ts';
import { KEY, startProviders } from '../support/providers/index.ts';
import { meerkat, scratchDirectory } from '../support/server.ts';
import { experimentDocument, playerDocument, writeDocuments } from './fixtures.ts';
import { uniform } from './simulation.ts';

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
  expect((await exportIt()).stderr).toContain('trial has no finished seed');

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

/** Makes a journal's links again, as a forger would. */
async function relink(folder, change = () => {}) {
  const linkOf = (...parts) => createHash('sha256').update(parts.join('')).digest('hex').slice(0, 16);
  const path = join(folder, 'journal.jsonl');
  const entries = (await readFile(path, 'utf8'))
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).entry);
  change(entries);
  let link = linkOf(await readFile(join(folder, 'match.json'), 'utf8'));
  const lines = entries.map((entry) => {
    link = linkOf(link, JSON.stringify(entry));
    return `${JSON.stringify({ link, entry })}\n`;
  });
  await writeFile(path, lines.join(''));
}

const readJson = async (...path) => JSON.parse(await readFile(join(...path), 'utf8'));

async function altered(change) {
  const copy = join(data, 'altered');
  await rm(copy, { recursive: true, force: true });
  await cp(bundle, copy, { recursive: true });
  const edit = async (file, how) => {
    if (file.endsWith('journal.jsonl')) return relink(dirname(join(copy, file)), how);
    const value = await readJson(copy, file);
    how(value);
    await writeFile(join(copy, file), JSON.stringify(value));
    if (file.endsWith('match.json')) await relink(dirname(join(copy, file)));
  };
  const [id] = (await readdir(join(copy, 'matches'))).sort();
  await change(edit, `matches/${id}`, copy);
  return copy;
}

/** Works out again all of bundle.json that follows from the rest, as a forger would. */
async function recompute(edit, copy) {
  const matches = await new MatchArchive(copy, { rebuilds: false }).matches();
  await edit('bundle.json', (whole) => {
    whole.suiteDigest = suiteDigest(whole.suite);
    Object.assign(whole, { players: participants(matches), leaderboard: boardOf(matches, whole) ?? null });
  });
}

const played = ({ seats }) => seats.find(({ players }) => players);
const failed = (scoreboard) => Object.assign(scoreboard, { phase: 'Failed', error: 'made up' });

test.each([
  ['lacks 1 of its 6', (_, match, copy) => rm(join(copy, match), { recursive: true })],
  ['another seed', (edit, match) => edit(`${match}/match.json`, (manifest) => manifest.seed++)],
  [
    'another seating',
    (edit, match) =>
      edit(`${match}/match.json`, ({ seats }) => seats.push(seats.shift())).then(() =>
        edit(`${match}/players.json`, (all) => all.push(all.shift())),
      ),
  ],
  ['a label that is not', (edit, match) => edit(`${match}/match.json`, (whole) => (played(whole).challenger = 'luna'))],
  ['digest stated', (edit) => edit('bundle.json', ({ suite }) => suite.scenario.turns++)],
  ['not the shipped suite', (edit) => edit('bundle.json', ({ suite }) => (suite.name = 'solo'))],
  ['players in bundle.json', (edit) => edit('bundle.json', ({ players }) => players.pop())],
  ['do not follow', (edit) => edit('bundle.json', ({ leaderboard }) => (leaderboard.entries[0].rating += 0.01))],
  ['newer meerkat', (edit) => edit('bundle.json', (whole) => whole.format++)],
  [
    'holds no result',
    async (edit, _, copy) => {
      for (const id of await readdir(join(copy, 'matches'))) await edit(`matches/${id}/scoreboard.json`, failed);
      await recompute(edit, copy);
    },
  ],
])('an altered bundle is refused before any replay: %s', async (message, change) => {
  await expect(verifyBundle(await altered(change), () => expect.unreachable())).rejects.toThrow(message);
});

/** Replays only the match that was edited. */
const verifyAltered = (copy, match) =>
  verifyBundle(copy, async (folder) => folder.endsWith(match) && verifyMatch(folder));
const firstMove = (entries) => entries.find(({ type }) => type === 'move');

test.each([
  ['scoreboard.json', 'final scoreboard differs', ({ rank }) => rank[0].gold++],
  ['scoreboard.json', 'its journal plays to a result', failed],
  ['journal.jsonl', 'with no DNF', (all) => firstMove(all).steps.push({ seat: firstMove(all).seat, ai: true })],
  ['journal.jsonl', 'closes before seat', (all) => delete all.find(({ exit }) => exit).exit],
  ['journal.jsonl', 'protocol does not allow', (all) => (all.find(({ exit }) => exit).exit = 'magic')],
])('an edit to %s that only the replay shows is refused: %s', async (file, message, how) => {
  let edited;
  const copy = await altered(async (edit, match, root) => {
    edited = match;
    await edit(`${match}/${file}`, how);
    await recompute(edit, root);
  });
  await expect(verifyAltered(copy, edited)).rejects.toThrow(message);
});

/** The path of each number, text and truth value in a document. */
const leavesOf = (value, path = []) =>
  value && typeof value === 'object'
    ? Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, [...path, key]))
    : [path];

function changeLeaf(whole, path) {
  const holder = path.slice(0, -1).reduce((inner, key) => inner[key], whole);
  const value = holder[path.at(-1)];
  holder[path.at(-1)] = typeof value === 'boolean' ? !value : (value ?? 0) + 1;
}

// docs/experiments.md lists these under "Taken on trust".
const TRUSTED = /\.(identity|capabilities|model)\b|scenario\.(id|name)$|^bundle\.json\.suite\.(name|revision)$/;

test('an edit to any one field fails verify, changes no published figure, or is listed as taken on trust', {
  timeout: 300_000,
}, async () => {
  const [id] = (await readdir(join(bundle, 'matches'))).sort();
  const match = `matches/${id}`;
  const fields = new Map();
  await altered(async (edit) => {
    const files = ['match.json', 'journal.jsonl', 'scoreboard.json', 'players.json', 'turns/T0002.json'];
    for (const file of ['bundle.json', ...files.map((name) => `${match}/${name}`)]) {
      await edit(file, (whole) => {
        for (const path of leavesOf(whole))
          fields.set([basename(file), ...path].join('.').replace(/\.\d+/g, ''), { file, path });
      });
    }
  });
  const random = uniform(Number(process.env.EDIT_SEED ?? 14));
  const sample = [...fields].filter(() => random() < Number(process.env.EDIT_SHARE ?? 0.12));
  const { leaderboard } = await readJson(bundle, 'bundle.json');
  const { rank } = await readJson(bundle, match, 'scoreboard.json');

  const passed = [];
  for (const [name, { file, path }] of sample) {
    const copy = await altered(async (edit, _, root) => {
      await edit(file, (whole) => changeLeaf(whole, path));
      if (!/^bundle\.json\.(leaderboard|players|suiteDigest)/.test(name)) await recompute(edit, root).catch(() => {});
    });
    if (!(await verifyAltered(copy, match).catch(() => false))) continue;
    passed.push(name);
    if (TRUSTED.test(name)) continue;
    const after = (await readJson(copy, 'bundle.json')).leaderboard;
    // Calling a whole suite a part only makes the bundle claim less.
    expect.soft({ ...after, unfinished: false }, name).toEqual(leaderboard);
    expect.soft((await readJson(copy, match, 'scoreboard.json')).rank, name).toEqual(rank);
  }
  expect(passed.length).toBeGreaterThan(0);
  expect(passed.length).toBeLessThan(sample.length / 2);
});
