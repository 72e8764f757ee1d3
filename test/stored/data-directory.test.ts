import { execFileSync } from 'node:child_process';
import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { meerkat, scratchDirectory, startServer } from '../support/server.ts';

describe.each([1])('a data directory of format %i', (format) => {
  let root, data, matches;
  const readJson = async (...path) => JSON.parse(await readFile(join(root, ...path), 'utf8'));
  const succeeds = async (...args) => {
    const { code, stdout, stderr } = await meerkat(args);
    expect(code, stderr).toBe(0);
    return stdout;
  };
  const storedMatches = async () => (await readdir(join(data, 'matches'))).length;

  beforeAll(async () => {
    root = await scratchDirectory();
    data = join(root, 'data');
    execFileSync('tar', ['-xzf', join(import.meta.dirname, `format-${format}.tar.gz`), '--no-same-owner', '-C', root]);
    matches = await readJson('matches.json');
  });
  afterAll(() => rm(root, { recursive: true }));

  test('its matches and its bundle verify, with their recaps', async () => {
    for (const path of ['war', 'bundle', `data/matches/${matches.finished.id}`])
      await succeeds('verify', join(root, path));
  });

  test('finished and deleted matches are served, and a live one goes on from mid-turn under its tokens', async () => {
    const { finished, deleted, live } = matches;
    const server = await startServer({ dataDirectory: data, render: false });
    try {
      const recap = await server.call('GET', `/bench/matches/${finished.id}/recap`);
      expect(recap.body).toMatchObject({
        standings: (await readJson('data/matches', finished.id, 'recap.json')).standings,
      });
      expect((await server.call('GET', `/match/${finished.id}`)).body).toContain('quitter');
      const transcript = await server.call('GET', `/bench/matches/${finished.id}/transcripts/seat-0-defuser.jsonl`);
      expect(transcript.body).toContain('found_city');
      expect((await server.call('GET', '/observe', { token: finished.tokens[0] })).body).toMatchObject({ done: true });

      expect((await server.call('GET', `/bench/matches/${deleted.id}`)).status).toBe(404);
      expect((await server.harness('POST', `/bench/matches/${deleted.id}/resume`, {})).body).toMatchObject({
        resumedTurn: 2,
      });

      const observe = async (token) => (await server.call('GET', '/observe', { token })).body;
      await expect
        .poll(() => observe(live.tokens[0]))
        .toMatchObject({ turn: 2, turnOpen: false, cities: [{ name: 'Halfway' }], notes: [{ text: 'a note' }] });
      const repeat = { token: live.tokens[0], body: { actions: [] }, headers: { 'idempotency-key': 'last' } };
      expect((await server.call('POST', '/move', repeat)).body.results).toHaveLength(3);
      await Promise.all(live.tokens.map((token) => server.drive(token)));
      expect(await server.untilDone(live.id)).toMatchObject({ phase: 'Finished', recoveries: 0 });
    } finally {
      await server.stop();
    }
    await succeeds('verify', join(data, 'matches', live.id));
  });

  test('a finished experiment keeps its ratings, plays nothing again, and exports', async () => {
    const before = await storedMatches();
    const run = JSON.parse(await succeeds('run', join(root, 'finished.yaml'), '--data', data, '--no-render', '--json'));
    const published = (await readJson('bundle', 'bundle.json')).leaderboard;
    const order = ({ entries }) => entries.map(({ label, rating }) => [label, rating.toFixed(3)]);
    expect(run.status).toMatchObject({ phase: 'Finished', finished: 6 });
    expect(await storedMatches()).toBe(before);
    await succeeds('export', 'finished', '--data', data, '--out', join(root, 'again'));
    expect(order((await readJson('again', 'bundle.json')).leaderboard)).toEqual(order(published));
    await succeeds('verify', join(root, 'again'));
  });

  test('an experiment that was stopped halfway plays only the rest, under the suite that it began with', async () => {
    const { suiteDigest } = (await readJson('data', 'experiments', 'halfway.json')).status;
    const run = JSON.parse(await succeeds('run', join(root, 'halfway.yaml'), '--data', data, '--no-render', '--json'));
    expect(run.status).toMatchObject({ suiteDigest, planned: 12, finished: 12, voided: 0 });
    // The finished experiment has the same conditions, on another seed.
    expect(run.leaderboard).toMatchObject({ matches: 18, seeds: 3, experiments: ['finished', 'halfway'] });
  });
});
