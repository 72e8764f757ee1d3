import { execFile } from 'node:child_process';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { scratchDirectory } from '../support/server.ts';

/** The mount is private and ends with the process. An ordinary user may make one in a user namespace. */
const NAMESPACES = process.getuid() === 0 ? ['--mount'] : ['--mount', '--map-current-user', '--keep-caps'];

test('a full disk refuses moves and loses none, even if the barrier dies meanwhile', async ({ signal }) => {
  const volume = await scratchDirectory();
  onTestFinished(() => rm(volume, { recursive: true }));
  const script = 'mount -t tmpfs -o size=16m tmpfs "$2" && exec "$0" "$@"';
  const command = ['sh', '-c', script, process.execPath, join(import.meta.dirname, 'full-disk.ts'), volume];
  await expect(promisify(execFile)('unshare', [...NAMESPACES, ...command], { signal })).resolves.toBeDefined();
});
