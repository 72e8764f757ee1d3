import { once } from 'node:events';
import { get } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { meerkat } from '../support/server.ts';

export const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];
export const median = (values) => quantile(values, 0.5);

export async function timed(work) {
  const startedAt = performance.now();
  const value = await work();
  return { value, ms: performance.now() - startedAt };
}

/** Milliseconds for each of `count` requests, one after another on one connection. */
export async function latencies(url, token, count) {
  const fetchOnce = async () => {
    const [response] = await once(get(url, { headers: { authorization: `Bearer ${token}` } }), 'response');
    const body = await buffer(response);
    if (response.statusCode !== 200) throw new Error(`${url} answered ${response.statusCode}: ${body}`);
  };
  const all = [];
  while (all.length < count) all.push((await timed(fetchOnce)).ms);
  return all;
}

/** The wall time of a whole `meerkat` command, and the JSON that it printed. */
export async function timedCommand(args, options = {}) {
  const { value, ms } = await timed(() => meerkat(args, { maxBuffer: 2 ** 28, ...options }));
  if (value.code !== 0) throw new Error(`meerkat ${args[0]} failed: ${value.stderr}`);
  return { seconds: ms / 1000, output: JSON.parse(value.stdout) };
}
