import { rm } from 'node:fs/promises';
import { PassThrough } from 'node:stream';
import { expect, onTestFinished, test, vi } from 'vitest';
import { RenderWaiter } from '../../api/results/files.ts';
import { MatchDirectory } from '../../match/directory.ts';
import { scratchDirectory } from '../support/server.ts';

test('a request for media that is still not ready after 30 s gets 503 with Retry-After', async () => {
  const directory = new MatchDirectory(await scratchDirectory());
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers() && rm(directory.root, { recursive: true }));

  const answer = new RenderWaiter().untilRendered({ res: new PassThrough() }, directory);
  vi.setSystemTime(Date.now() + 30_000);
  await expect(answer).rejects.toMatchObject({ status: 503, retryAfterSeconds: 10 });
});
