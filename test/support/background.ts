import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { nodeArguments } from '../../lib/package.ts';

/** Starts `meerkat ARGS…` and lets a test watch it. `stop()` gives its exit code. */
export function inBackground(args, env = {}) {
  const child = spawn(process.execPath, nodeArguments(...args), { env: { ...process.env, ...env } });
  const ended = once(child, 'close').then(([code]) => code);
  const stop = (signal = 'SIGTERM') => {
    child.kill(signal);
    return ended;
  };
  const running = { pid: child.pid, stdout: '', stderr: '', ended, stop };
  for (const stream of ['stdout', 'stderr'])
    child[stream].setEncoding('utf8').on('data', (text) => (running[stream] += text));
  return running;
}
