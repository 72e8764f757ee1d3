import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'esbuild';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { packagePath } from '../../lib/package.ts';
import { inBackground } from '../support/background.ts';
import { END_TURN, rowOf, startMatch } from '../support/barrier.ts';
import { meerkat } from '../support/server.ts';

const PROFILE = {
  apiVersion: 'meerkat.bench/v1alpha1',
  kind: 'Player',
  metadata: { name: 'plain' },
  spec: { policy: 'scripted', capabilities: { playerName: 'plain' } },
};

const team = (communicationStyle) => ({
  challenger: 'team',
  protocols: { defuser: { communicationStyle }, expert: { communicationStyle } },
});
const BLIND = { challenger: 'blind', protocols: { defuser: { includeManual: false, feedbackAfterAction: false } } };

describe('one match of drivers', () => {
  let match, experts;
  const running = {};
  const envOf = (token) => ({ MEERKAT_URL: match.url, MEERKAT_TOKEN: token });
  const drive = (token, args, env = {}) => meerkat(['drive', ...args], { env: { ...envOf(token), ...env } });
  const row = async (seat) => rowOf(await match.status(), seat);

  beforeAll(async () => {
    const seats = [team('sync'), team('async'), BLIND, { challenger: 'restarted' }, { challenger: 'lost' }];
    match = await startMatch({ seats, turns: 6 });
    experts = await Promise.all([0, 1].map((seat) => match.tokenFor({ seat, role: 'expert' })));
  });
  afterAll(() => match.stop());

  test('a policy in the role of expert answers each question once', async () => {
    for (const seat of [0, 1]) {
      running[`expert ${seat}`] = drive(experts[seat], ['--policy', 'idle']);
      for (const after of [1, 3]) {
        await match.ok(seat, '/messages', { text: 'Where should I settle?' });
        const { messages } = await match.ok(seat, `/messages?after=${after}&wait=60`);
        expect(messages).toMatchObject([{ id: after + 1, role: 'expert' }]);
      }
    }
  });

  test('a driver whose seat is lost exits 0', async () => {
    await match.move(4, { type: 'forfeit' });
    expect(await drive(match.tokens[4], ['--policy', 'scripted'])).toEqual({ code: 0, stdout: '', stderr: '' });
  });

  test('a driver that is killed carries on when started again, and every driver exits 0 at the end', async () => {
    const file = join(match.dataDirectory, 'plain.json');
    await writeFile(file, JSON.stringify(PROFILE));
    running.file = drive(match.tokens[1], ['--profile', file]);
    running.blind = drive(match.tokens[2], [], { MEERKAT_PROFILE: JSON.stringify(PROFILE) });
    const doomed = inBackground(['drive', '--policy', 'scripted'], envOf(match.tokens[3]));
    await match.move(0, END_TURN);
    await match.until(({ turn }) => turn === 2);
    await doomed.stop('SIGKILL');
    running.restarted = drive(match.tokens[3], ['--policy', 'Scripted']);
    running.defuser = drive(match.tokens[0], ['--policy', 'scripted']);

    for (const [name, run] of Object.entries(running)) expect(await run, name).toMatchObject({ code: 0, stderr: '' });
    expect(await match.status()).toMatchObject({ phase: 'Finished' });
    expect(await row(3)).toMatchObject({ dnf: false, cities: 2 });
  });

  test('a policy needs neither feedback nor the rules', async () => {
    expect(await row(2)).toMatchObject({ cities: 2, illegal: 0 });
  });

  test('a wrong token is told apart from a seat that is over', async () => {
    const { code, stderr } = await drive('not-a-token', ['--policy', 'idle']);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/^meerkat: no valid seat token.*\n$/)]);
  });
});

test.each([
  [[], 'say who plays'],
  [['--policy', 'clever'], 'choose from scripted, planner, random, idle'],
  [['--policy', 'idle', '--profile', 'sol.yaml'], 'cannot be used with'],
])('drive %j names what is wrong', async (args, words) => {
  const { code, stderr } = await meerkat(['drive', ...args], { env: { MEERKAT_PROFILE: '' } });
  expect([code, stderr]).toEqual([1, expect.stringContaining(words)]);
});

test('a built-in policy loads no library, which six drivers would each pay for as a match starts', async () => {
  const { metafile } = await build({
    entryPoints: [packagePath('drivers/drive.ts')],
    bundle: true,
    write: false,
    metafile: true,
    platform: 'node',
  });
  const inputs = Object.keys(metafile.inputs);
  expect(inputs).toContain('drivers/policies/planner/index.ts');
  expect(inputs.filter((path) => path.includes('node_modules'))).toEqual([]);
});
