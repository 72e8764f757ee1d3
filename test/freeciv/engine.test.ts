import { fork } from 'node:child_process';
import { once } from 'node:events';
import { chmod, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { engineVersion } from '../../engine-image/freeciv/process.ts';
import { setCommands } from '../../engine-image/freeciv/settings.ts';
import { PROGRAM } from '../../lib/package.ts';
import { startMatch } from '../support/barrier.ts';
import { descendants } from '../support/processes.ts';
import { scratchDirectory } from '../support/server.ts';

async function openFolder() {
  const folder = await scratchDirectory();
  await chmod(folder, 0o755);
  onTestFinished(() => rm(folder, { recursive: true }));
  return folder;
}

test('another series of the engine is refused by name', async () => {
  expect(await engineVersion()).toMatch(/^3\.0\.\d+$/);
  const folder = await openFolder();
  await writeFile(join(folder, 'freeciv-server'), '#!/bin/sh\necho "Freeciv version 3.1.4"\n', { mode: 0o755 });
  vi.stubEnv('PATH', folder);
  onTestFinished(() => vi.unstubAllEnvs());
  await expect(engineVersion()).rejects.toThrow('Freeciv 3.1.4 is installed, but scores only compare within 3.0');
});

test.each([{ endturn: '5\nlua unsafe-cmd os.exit()' }, { savename: 'x' }])(
  'stored settings cannot carry %j to the console',
  (settings) => {
    expect(() => setCommands(settings)).toThrow('an engine setting that meerkat never makes');
  },
);

test('an engine container gives each barrier a fresh engine, and keeps nothing of the last', async () => {
  const shared = await openFolder();
  const host = fork(PROGRAM, ['engine', shared], { execArgv: [] });
  const match = await startMatch({}, { flags: ['--engine', shared] });
  await match.endTurns(1);
  const [first] = descendants(host.pid);

  await match.kill();
  await match.start();
  expect(await match.status()).toMatchObject({ phase: 'Running', turn: 2, recoveries: 1 });
  expect(descendants(host.pid)).toHaveLength(1);
  expect(descendants(host.pid)).not.toContainEqual(first);

  await match.stop();
  await expect.poll(() => readdir(shared)).toEqual(['engine.sock']);
  host.kill();
  expect(await once(host, 'exit')).toEqual([0, null]);
});
