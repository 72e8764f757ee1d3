import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { vi } from 'vitest';
import { LLAMA_SERVER } from '../../../local/setup/llama-server.ts';
import { scratchDirectory } from '../server.ts';
import { tinyModel } from './gguf.ts';

async function freePort() {
  const probe = createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

/** A real llama-server on loopback, with a model that writes nonsense. `meerkat setup --for tests` installs it. */
export async function startLlamaServer({ context = 32_768 } = {}) {
  const scratch = await scratchDirectory();
  const file = join(scratch, 'tiny.gguf');
  await writeFile(file, tinyModel());
  const port = await freePort();
  const flags = { model: file, host: '127.0.0.1', port, 'ctx-size': context, parallel: 1, threads: 1 };
  const args = [...Object.entries(flags).flatMap(([flag, value]) => [`--${flag}`, `${value}`]), '--jinja', '--offline'];
  const child = spawn(LLAMA_SERVER, args, { stdio: ['ignore', 'ignore', 'pipe'] });
  const ended = Promise.all([text(child.stderr), once(child, 'close')]);
  const url = `http://127.0.0.1:${port}`;
  await Promise.race([
    vi.waitUntil(
      () =>
        fetch(`${url}/health`).then(
          ({ ok }) => ok,
          () => false,
        ),
      { timeout: 60_000 },
    ),
    ended.then(([log]) => Promise.reject(new Error(`llama-server ended: ${log.slice(-2000)}`))),
  ]);
  return {
    url,
    async close() {
      child.kill('SIGKILL');
      await ended;
      await rm(scratch, { recursive: true });
    },
  };
}
