import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { nodeArguments } from '../../lib/package.ts';
import { mintHarnessToken } from '../../lib/tokens/harness-token.ts';
import { loadKey } from '../../lib/tokens/keys.ts';

export const scratchDirectory = () => mkdtemp(join(tmpdir(), 'meerkat-test-'));

/** Runs `meerkat ARGS…` to its end: `{code, stdout, stderr}`. */
export function meerkat(args, { env = {}, ...options } = {}) {
  return new Promise((resolve) => {
    const settings = { ...options, env: { ...process.env, ...env } };
    execFile(process.execPath, nodeArguments(...args), settings, (error, stdout, stderr) =>
      resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
  });
}

/**
 * A real `meerkat serve`. Without `dataDirectory` it gets a fresh one, which `stop()` removes.
 * `render: false` saves the CPU time of the videos.
 */
export async function startServer({ dataDirectory = undefined, env = {}, port = 0, render = true } = {}) {
  const data = dataDirectory ?? (await scratchDirectory());
  const args = nodeArguments('serve', '--port', String(port), '--data', data, ...(render ? [] : ['--no-render']));
  const child = spawn(process.execPath, args, { env: { ...process.env, ...env }, stdio: ['ignore', 'pipe', 'pipe'] });
  const exited = once(child, 'exit');
  let log = '';
  child.stderr.setEncoding('utf8').on('data', (text) => (log += text));
  const banner = await Promise.race([once(createInterface(child.stdout), 'line'), once(child, 'close')]);
  const url = /http:\S+$/.exec(String(banner[0]))?.[0];
  if (!url) throw new Error(`meerkat serve did not start: ${log}`);
  const token = await mintHarnessToken(await loadKey(data, 'issuer'), { name: 'tester', groups: ['harness'], days: 1 });

  /** `{status, headers, body}`, with a JSON body parsed. It sends no credential unless given `token`. */
  async function call(method, path, { token = undefined, body = undefined, headers = {}, signal = undefined } = {}) {
    const response = await fetch(url + path, {
      method,
      signal,
      headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
      body: typeof body === 'object' ? JSON.stringify(body) : body,
    });
    const isJson = response.headers.get('content-type')?.includes('json');
    return {
      status: response.status,
      headers: response.headers,
      body: await (isJson ? response.json() : response.text()),
    };
  }

  /** The same, with the harness token. */
  const harness = (method, path, body = undefined, headers = {}) => call(method, path, { token, body, headers });

  return {
    url,
    token,
    dataDirectory: data,
    pid: child.pid,
    call,
    harness,
    /** All that the server and its children have logged. */
    log: () => log,

    /** The answer to `POST /bench/matches`; the scenario is `arena-short` unless given. */
    async create(request = {}) {
      const { status, body } = await harness('POST', '/bench/matches', { scenario: 'arena-short', ...request });
      if (status !== 200) throw new Error(`create answered ${status}: ${body.error}`);
      return body;
    },

    /** Plays a seat with a built-in policy, in its own process, until the seat is over. */
    async drive(seatToken, policy = 'scripted') {
      const run = await meerkat(['drive', '--policy', policy], { env: { MEERKAT_URL: url, MEERKAT_TOKEN: seatToken } });
      if (run.code !== 0) throw new Error(`the driver failed: ${run.stderr}`);
    },

    /** The final scoreboard. */
    async untilDone(id) {
      for (;;) {
        const { status, body } = await call('GET', `/bench/matches/${id}?wait=60`);
        if (status !== 200) throw new Error(`status answered ${status}: ${body.error}`);
        if (body.done) return body;
      }
    },

    /** Gives the exit code. */
    async stop(signal = 'SIGTERM') {
      child.kill(signal);
      const [code] = await exited;
      if (!dataDirectory) await rm(data, { recursive: true, force: true });
      return code;
    },
  };
}
