import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { packagePath } from '../../lib/package.ts';
import { scratchDirectory } from '../support/server.ts';

/** A real Prometheus on the shipped configuration and rules, which differ only in the API's port and a faster pace. */
export async function startPrometheus(apiUrl) {
  const folder = await scratchDirectory();
  const shipped = async (path) =>
    (await readFile(packagePath(path), 'utf8')).replace(/interval: \w+/g, 'interval: 250ms');
  const config = (await shipped('examples/monitoring/prometheus.yaml'))
    .replaceAll('127.0.0.1:8080', new URL(apiUrl).host)
    .replace('../../charts/meerkat/', '')
    // A scrape may take no longer than its interval.
    .replace('scrape_interval: 250ms', 'scrape_interval: 1s');
  await writeFile(join(folder, 'prometheus.yaml'), config);
  await writeFile(join(folder, 'alerts.yaml'), await shipped('charts/meerkat/alerts.yaml'));

  const flags = ['--config.file=prometheus.yaml', '--storage.tsdb.path=data', '--web.listen-address=127.0.0.1:0'];
  const child = spawn('prometheus', flags, { cwd: folder, stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(child, 'exit');
  let log = '';
  for await (const line of createInterface(child.stderr)) {
    log += `${line}\n`;
    if (log.includes('ready to receive web requests') && log.includes('Listening on')) break;
  }
  child.stderr.resume();
  const address = /"Listening on" address=(\S+)/.exec(log)?.[1];
  if (!address) throw new Error(`Prometheus did not start:\n${log}`);

  const ask = async (path) => (await (await fetch(`http://${address}/api/v1/${path}`)).json()).data;
  return {
    /** Those about matches: this machine's disk may really be filling. */
    firing: async () => (await ask('alerts')).alerts.filter(({ state, labels }) => state === 'firing' && labels.match),
    query: async (query) => (await ask(`query?${new URLSearchParams({ query })}`)).result,
    async [Symbol.asyncDispose]() {
      child.kill('SIGKILL');
      await exited;
      await rm(folder, { recursive: true });
    },
  };
}
