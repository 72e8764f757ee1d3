import { meerkat } from '../support/server.ts';

/** The wall time of a whole command, and the JSON that it printed. */
export async function timed(args) {
  const started = performance.now();
  const { code, stdout, stderr } = await meerkat(args, { maxBuffer: 2 ** 28 });
  const seconds = (performance.now() - started) / 1000;
  if (code !== 0) throw new Error(`meerkat ${args[0]} failed: ${stderr}`);
  return { seconds, output: JSON.parse(stdout) };
}
