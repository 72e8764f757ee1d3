import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { decodeJwt } from 'jose';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { progressText, standingsText } from '../../cli/play/report.ts';
import { PROGRAM } from '../../lib/package.ts';
import { startDriver } from '../../local/driver.ts';
import { MatchDirectory } from '../../match/directory.ts';
import { profileOfChallenger } from '../../match/profile/read.ts';
import { blankScoreboard, scoreboardSchema } from '../../match/scoreboard.ts';
import { descendants, environmentOf, isRunning } from '../support/processes.ts';
import { standIn, startProviders } from '../support/providers/index.ts';
import { meerkat, scratchDirectory } from '../support/server.ts';

let data;
beforeAll(async () => {
  data = await scratchDirectory();
});
afterAll(() => rm(data, { recursive: true }));

test('each driver has its own credentials alone and is restarted; Ctrl-C leaves nothing but a match to resume', async () => {
  // A provider that passes the check before the match, then thinks for ever.
  let calls = 0;
  const provider = await startProviders({
    key: 'secret-of-the-model',
    reply: (request) => {
      if (request.isCheck) return standIn(request);
      calls++;
      return { fail: 'hang' };
    },
  });
  const others = { ANTHROPIC_API_KEY: 'secret-of-nobody', MEERKAT_TOKEN: 'secret-of-the-harness' };
  const env = { ...process.env, ...provider.env, ...others };
  const args = [
    'play',
    '--data',
    data,
    '--no-render',
    '--turns',
    '7',
    '--challengers',
    'Scripted, ai-anchor, openrouter/lab/model',
  ];
  const play = spawn(process.execPath, [PROGRAM, ...args], { env, detached: true });
  const [stderr, exited] = [text(play.stderr), once(play, 'exit')];
  try {
    await expect.poll(() => calls).toBe(1);
    const drivers = descendants(play.pid, 'drive');
    const held = drivers.map((driver) => {
      const all = JSON.stringify([environmentOf(driver), driver.argv]);
      return {
        seats: all.match(/eyJ[\w-]+\.[\w-]+\.[\w-]+/g).map((token) => decodeJwt(token).seat),
        secrets: all.match(/secret-[\w-]+/g),
      };
    });
    expect(held.sort((a, b) => a.seats[0] - b.seats[0])).toEqual([
      { seats: [0], secrets: null },
      { seats: [2], secrets: ['secret-of-the-model'] },
    ]);

    for (const { pid } of drivers) process.kill(pid, 'SIGKILL');
    await expect.poll(() => calls).toBe(2);
    const children = descendants(play.pid);
    expect(children.map(({ role }) => role).sort()).toEqual(['barrier', 'drive', 'drive', 'engine']);

    process.kill(-play.pid, 'SIGINT');
    expect((await exited)[0]).toBe(130);
    await expect.poll(() => children.filter(isRunning)).toEqual([]);
    expect(await readdir(join(data, 'local', 'matches'))).toEqual([]);
  } finally {
    play.kill();
    await provider.close();
  }

  const [, source] = /--resume (\w+)/.exec(await stderr);
  expect(await stderr).toContain(
    `meerkat play --resume ${source} --turns 7 --challengers Scripted,ai-anchor,openrouter/lab/model --data ${data} --no-render`,
  );
  const resume = ['--resume', source, '--challengers', 'scripted,idle', '--turns', '3'];
  const { code, stdout } = await meerkat(['play', '--data', data, '--no-render', '--json', ...resume]);
  const scoreboard = scoreboardSchema.parse(JSON.parse(stdout));
  expect([code, scoreboard]).toMatchObject([0, { phase: 'Finished', resumedFrom: source, resumedTurn: 1 }]);
  const directory = MatchDirectory.of(data, scoreboard.match);
  expect((await directory.manifest()).seats[1]).toMatchObject({ challenger: 'idle', isolation: 'process' });
  expect(existsSync(directory.path('media'))).toBe(false);
});

test.concurrent.for([
  [['--challengers', 'scripted,openai/gpt-x,anthropic/claude-y'], /OPENAI_API_KEY.*ANTHROPIC_API_KEY/s],
  [['--challengers', 'scriptd'], /not a built-in policy \(scripted/],
  [['--challengers', 'idle,idle,idle,idle,idle,idle,idle'], /has 6 seats/],
  [['--scenario', 'duel'], /choose one of arena, arena-short/],
  [['--seed', '0'], /whole number from 1/],
])('play %s is refused before a match starts', async ([args, reason], { expect, onTestFinished }) => {
  const unused = join(data, 'unused');
  const provider = await startProviders();
  onTestFinished(provider.close);
  const env = { ...provider.env, OPENAI_API_KEY: undefined, ANTHROPIC_API_KEY: undefined };
  const { code, stdout, stderr } = await meerkat(['play', '--data', unused, ...args], { env });
  expect([code, stdout, stderr, existsSync(unused)]).toEqual([1, '', expect.stringMatching(reason), false]);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test.concurrent('a driver that keeps crashing is given up, with its last words', async ({ expect }) => {
  const profile = await profileOfChallenger('idle');
  const driving = startDriver({ url: 'no-url', token: 'any', profile, signal: new AbortController().signal });
  await expect(driving).rejects.toThrow(/keeps crashing \(exit 1: .*MEERKAT_URL/);
});

test('standings and progress show what matters, and a label stays text', () => {
  const board = blankScoreboard({ id: 'm', scenario: 'arena', turns: 9, challengers: ['a\x1b[2J\nb', 'slow'] });
  Object.assign(board.rank[0], { rank: 1, score: 12 });
  Object.assign(board.rank[1], { dnf: true, dnfCause: 'deadline', dnfTurn: 4 });
  const lines = standingsText(board).split('\n');
  expect(lines[3]).toMatch(/^ +1 +0 +a \[2J b +12 /);
  expect(lines[4]).toMatch(/^ +- +1 +slow .*DNF on turn 4: deadline$/);
  const waiting = [{ seat: 1, seconds: 30, deadlineSeconds: 5 }];
  expect(progressText({ ...board, turn: 4, waiting })).toMatch(
    /^turn 4 of 9 · a.*b leads with 12 · waiting 30 s for slow$/s,
  );
});
