// Any one file of a data directory is deleted, emptied or cut. DAMAGE_RUNS=all tries every kind of file in every way.
import { cp, readdir, readFile, rm, stat, truncate, writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { stringify } from 'yaml';
import { experimentDocument, playerDocument } from '../experiments/fixtures.ts';
import { END_TURN } from '../support/barrier.ts';
import { meerkat, scratchDirectory, startServer } from '../support/server.ts';

let root, original, experimentFile, finished, live, before, kinds;

const run = (data) => meerkat(['run', experimentFile, '--data', data, '--no-render', '--json']);
const folders = async (data) => (await readdir(join(data, 'matches'))).sort();
const videoOf = async (server) => (await server.call('GET', `/media/${finished.match}/world.mp4`)).body.length;

/** What users see of the finished match. */
async function finishedMatch(server) {
  const get = async (path, token = undefined) => (await server.call('GET', path, { token })).body;
  const { standings, history, moments, chat } = await get(`/bench/matches/${finished.match}/recap`);
  const { cities } = await get('/observe', finished.seats[0].token);
  const { saves } = (await server.harness('GET', `/bench/matches/${finished.match}/saves`)).body;
  return { standings, history, moments, chat, cities, saves };
}

async function liveMatch(server) {
  const { body: status } = await server.call('GET', `/bench/matches/${live.match}`);
  if (status.phase !== 'Running') return status;
  const { turn, cities, notes } = (await server.call('GET', '/observe', { token: live.seats[0].token })).body;
  return { phase: status.phase, turn, cities, notes };
}

beforeAll(async () => {
  root = await scratchDirectory();
  original = join(root, 'original');
  experimentFile = join(root, 'experiment.yaml');
  const documents = [playerDocument('a'), experimentDocument({ roster: ['a'], suite: { turns: 1 } })];
  await writeFile(experimentFile, documents.map((document) => stringify(document)).join('---\n'));
  const { leaderboard } = JSON.parse((await run(original)).stdout);

  const server = await startServer({ dataDirectory: original });
  const move = ({ seats }, ...actions) => server.call('POST', '/move', { token: seats[0].token, body: { actions } });
  const observe = ({ seats }) => server.call('GET', '/observe?wait=30', { token: seats[0].token });
  finished = await server.create({ seed: 5, turns: 2, challengers: ['a'] });
  await move(finished, { type: 'say', text: 'hello' });
  await server.drive(finished.seats[0].token);
  live = await server.create({ seed: 6, challengers: ['a'] });
  await move(live, END_TURN);
  const [{ id: unit }] = (await observe(live)).body.units;
  await move(live, { type: 'found_city', unit }, { type: 'say', text: 'hello' });
  await move(live, { type: 'note', text: 'the last move' });
  const video = await videoOf(server);
  before = {
    leaderboard,
    video,
    finished: await finishedMatch(server),
    live: await liveMatch(server),
    folders: await folders(original),
  };
  await server.stop();

  const files = (await readdir(original, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map((entry) => relative(original, join(entry.parentPath, entry.name)));
  const kindOf = (path) =>
    path
      .replace(finished.match, 'FINISHED')
      .replace(live.match, 'LIVE')
      .replace(/[0-9a-f]{16}/, 'TRIAL')
      .replace(/\d+/g, 'N');
  kinds = [...Map.groupBy(files.sort(), kindOf)].sort(([a], [b]) => (a < b ? -1 : 1));
});
afterAll(() => rm(root, { recursive: true }));

const WAYS = {
  deleted: (path) => rm(path),
  emptied: (path) => truncate(path),
  cut: async (path, share) => truncate(path, Math.floor((await stat(path)).size * share)),
};

/** Damages one file of a copy, and checks everything that a user could ask of it. */
async function check([kind, paths], way, share) {
  const data = await scratchDirectory();
  await using cleanUp = new AsyncDisposableStack();
  cleanUp.defer(() => rm(data, { recursive: true }));
  await cp(original, data, { recursive: true });
  const path = paths[Math.floor(share * paths.length)];
  await WAYS[way](join(data, path), share);
  const isTruthOf = (match) => [`matches/${match}/match.json`, `matches/${match}/journal.jsonl`].includes(kind);

  if (kind.startsWith('keys/')) {
    // Nothing can rebuild a key. A deleted one is made anew, and a damaged one stops every start.
    if (way !== 'deleted') expect((await meerkat(['serve', '--port', '0', '--data', data])).stderr).toContain(path);
    return;
  }

  if (/TRIAL|^experiments/.test(kind)) {
    const { stdout, stderr } = await run(data);
    expect(await folders(data), 'nothing is played again').toEqual(before.folders);
    const exported = await meerkat(['export', 'trial', '--data', data, '--out', join(data, 'bundle')]);
    if (isTruthOf('TRIAL')) expect(exported.stderr).toContain(`match ${path.split('/')[1]} cannot be exported`);
    else expect(await meerkat(['verify', join(data, 'bundle')])).toMatchObject({ code: 0 });
    if (kind.endsWith('match.json')) expect(stderr).toContain(path);
    else expect(JSON.parse(stdout).leaderboard).toEqual(before.leaderboard);
  }

  const server = await startServer({ dataDirectory: data, render: false });
  cleanUp.defer(() => server.stop());
  for (const page of ['/', '/leaderboard', '/metrics']) expect((await server.call('GET', page)).status, page).toBe(200);
  if (kind !== 'matches/TRIAL/match.json')
    expect((await server.call('GET', '/bench/ratings')).body).toEqual([before.leaderboard]);

  // Removing a match's record is how it is deleted.
  const isDeleted = (match) => kind === `local/matches/${match}.json` && way === 'deleted';
  if (kind === 'matches/FINISHED/match.json') {
    expect((await server.call('GET', `/bench/matches/${finished.match}/recap`)).body.error).toContain(path);
  } else if (!isDeleted('FINISHED')) {
    await expect.poll(() => finishedMatch(server)).toEqual(before.finished);
    if (kind !== 'matches/FINISHED/journal.jsonl') expect(await videoOf(server)).toBeCloseTo(before.video, -4);
    if (/FINISHED\/(saves|turns)/.test(kind)) {
      expect((await server.harness('POST', `/bench/matches/${finished.match}/resume`, {})).status).toBe(200);
    }
  }

  if (isTruthOf('LIVE')) {
    await expect
      .poll(() => liveMatch(server))
      .toMatchObject({ phase: 'Failed', error: expect.stringContaining(path.split('/')[2]) });
  } else if (!isDeleted('LIVE')) await expect.poll(() => liveMatch(server)).toEqual(before.live);
  if (kind.includes('LIVE') && kind !== 'matches/LIVE/match.json') {
    expect((await server.harness('POST', `/bench/matches/${live.match}/resume`, {})).body).toMatchObject({
      resumedTurn: 2,
    });
  }
}

test('damage to any one file stays with its own match, is rebuilt or named, and rewinds nothing', {
  timeout: 3_600_000,
}, async () => {
  const share = fc.integer({ min: 5, max: 95 }).map((percent) => percent / 100);
  const everything = kinds.flatMap((kind) => Object.keys(WAYS).map((way) => [kind, way, 0.5]));
  const examples = process.env.DAMAGE_RUNS === 'all' ? everything : [];
  const damage = fc.asyncProperty(fc.constantFrom(...kinds), fc.constantFrom(...Object.keys(WAYS)), share, check);
  await fc.assert(damage, { seed: 1, numRuns: examples.length + 8, examples, endOnFailure: true });
});

test.each([
  ['matches/LIVE/journal.jsonl', 'cut', 0.95],
  ['matches/LIVE/journal.jsonl', 'deleted', 0],
  ['matches/LIVE/match.json', 'emptied', 0],
  ['matches/TRIAL/scoreboard.json', 'cut', 0.5],
  ['matches/TRIAL/match.json', 'emptied', 0],
  ['matches/TRIAL/journal.jsonl', 'deleted', 0],
  ['experiments/trial.json', 'emptied', 0],
])('and so it is when %s is %s', (name, way, share) =>
  check(
    kinds.find(([kind]) => kind === name),
    way,
    share,
  ),
);

test('foreign files are named, and the rest works', async () => {
  const data = join(root, 'foreign');
  await cp(original, data, { recursive: true });
  const foreign = ['matches/00000000000000aa/match.json', 'matches/notes.txt', 'experiments/old.json'];
  for (const path of foreign) await cp(experimentFile, join(data, path));
  const { stdout, stderr } = await run(data);
  expect(JSON.parse(stdout).leaderboard).toEqual(before.leaderboard);
  for (const path of foreign.slice(0, 2)) expect(stderr).toContain(path);
  expect((await meerkat(['export', 'old', '--data', data])).stderr).toContain('experiments/old.json is damaged');
});

test('serving a copy of a data directory leaves the live match of the original alone', async () => {
  const first = await startServer({ dataDirectory: original, render: false });
  onTestFinished(() => first.stop());
  await expect.poll(() => liveMatch(first)).toEqual(before.live);
  await cp(original, join(root, 'backup'), { recursive: true });
  const second = await startServer({ dataDirectory: join(root, 'backup'), render: false });
  onTestFinished(() => second.stop());
  await expect.poll(() => liveMatch(second)).toEqual(before.live);
  await first.call('POST', '/move', { token: live.seats[0].token, body: { actions: [END_TURN] } });
  await expect.poll(() => liveMatch(first)).toMatchObject({ phase: 'Running', turn: 3 });
  expect((await first.call('GET', `/bench/matches/${live.match}`)).body.recoveries).toBe(0);
  expect(await liveMatch(second)).toEqual(before.live);
});

test.each([['ratings', '--data'], ['export', 'trial', '--out'], ['verify'], ['render'], ['repair']])(
  '%s refuses a file where it needs a folder',
  async (...args) => {
    const { code, stderr } = await meerkat([...args, join(experimentFile, 'below')]);
    expect([code, stderr]).toEqual([1, expect.stringContaining(`${experimentFile} is a file; name a folder`)]);
  },
);

test("a bundle's match renders, and the bundle still verifies", async () => {
  const bundle = join(root, 'bundle');
  await meerkat(['export', 'trial', '--data', original, '--out', bundle]);
  const [match] = await readdir(join(bundle, 'matches'));
  expect(await meerkat(['render', join(bundle, 'matches', match)])).toMatchObject({ code: 0 });
  expect(await readFile(join(bundle, 'matches', match, 'index.html'), 'utf8')).toContain(match);
  expect(await meerkat(['verify', bundle])).toMatchObject({ code: 0 });
});
