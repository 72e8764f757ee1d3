// The launcher on a system that cannot have the engine, with Podman. It shares the layers that images.sh has built.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { stringify } from 'yaml';
import { packagePath } from '../../lib/package.ts';
import { playerDocument } from '../experiments/fixtures.ts';
import { startProviders } from '../support/providers/index.ts';
import { scratchDirectory } from '../support/server.ts';

const LAUNCHER = packagePath('bin/meerkat');

let scratch;
let options;

beforeAll(async () => {
  scratch = await scratchDirectory();
  for (const folder of ['my work', 'macos']) await mkdir(join(scratch, folder));
  await writeFile(join(scratch, 'macos', 'uname'), '#!/bin/sh\necho Darwin\n', { mode: 0o755 });
  // Podman's own limits are more than a test machine may be able to grant.
  const limits = 'default_ulimits = ["nofile=4096:4096", "nproc=4096:4096"]';
  await writeFile(join(scratch, 'containers.conf'), `[containers]\n${limits}\n[engine]\ncgroup_manager = "cgroupfs"\n`);
  const { PATH, HOME, IMAGE_BUILD_FLAGS } = process.env;
  const env = { PATH, HOME, MEERKAT_BUILD_FLAGS: IMAGE_BUILD_FLAGS, CONTAINERS_CONF: join(scratch, 'containers.conf') };
  options = { cwd: join(scratch, 'my work'), env };
});

afterAll(() => rm(scratch, { recursive: true }));

const launch = (args, env) => promisify(execFile)(LAUNCHER, args, { ...options, env: { ...options.env, ...env } });

test('a model plays in the container, from a profile and a key outside it, into the data directory', async () => {
  const providers = await startProviders();
  onTestFinished(() => providers.close());
  const { OPENAI_BASE_URL, OPENAI_API_KEY } = providers.env;
  const profile = join(scratch, 'sol.yaml');
  await writeFile(
    profile,
    stringify(playerDocument('sol', { model: { provider: 'openai', name: 'sol', apiKeyEnv: 'SOL' } })),
  );

  const data = join(scratch, 'my data');
  const args = [
    'play',
    '--turns',
    '1',
    '--challengers',
    `${profile},scripted`,
    '--no-render',
    '--json',
    '--data',
    data,
  ];
  const { stdout } = await launch(args, { MEERKAT_CONTAINER: 'podman', OPENAI_BASE_URL, SOL: OPENAI_API_KEY });
  const { match, rank } = JSON.parse(stdout);
  expect(rank.find(({ seat }) => seat === 0)).toMatchObject({ dnf: false, challenger: 'sol' });
  expect(await readdir(join(data, 'matches', match))).toContain('transcripts');
});

test('on macOS it takes the container by itself, and publishes the port of `serve`', async () => {
  const env = { ...options.env, PATH: `${scratch}/macos:${options.env.PATH}`, MEERKAT_DATA: join(scratch, 'served') };
  // Podman's firewall rules go into a network of this test's own.
  const script = 'ip link set lo up && echo $$ && exec "$0" serve --port 8099';
  const server = spawn('unshare', ['--net', 'sh', '-c', script, LAUNCHER], {
    ...options,
    env,
    stdio: ['ignore', 'pipe', 2],
  });
  onTestFinished(() => void server.kill());
  const lines = createInterface(server.stdout)[Symbol.asyncIterator]();
  const network = `--net=/proc/${(await lines.next()).value}/ns/net`;
  expect((await lines.next()).value).toContain(`serving ${env.MEERKAT_DATA}`);

  const token = (
    await launch(['token', '--name', 'ada'], { ...env, PATH: options.env.PATH, MEERKAT_CONTAINER: 'podman' })
  ).stdout.trim();
  const request = ['-fsS', '-H', `Authorization: Bearer ${token}`, 'http://127.0.0.1:8099/bench/matches'];
  expect((await promisify(execFile)('nsenter', [network, 'curl', ...request])).stdout).toBe('[]');
  server.kill();
  expect(await once(server, 'exit')).toEqual([0, null]);
});
