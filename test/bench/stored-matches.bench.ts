// Listing and status with 10,000 finished matches in the data directory, against the same with 10.
import { randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchDirectory, startServer } from '../support/server.ts';
import { latencies, median, timed } from './measure.ts';

const PAIRS = 1000;

/** The files that the API reads of one real match. */
async function playOne() {
  const server = await startServer({ render: false });
  const { match } = await server.create({ turns: 2 });
  await server.untilDone(match);
  const paths = [`local/matches/${match}.json`, `matches/${match}/match.json`, `matches/${match}/scoreboard.json`];
  const files = paths.map((path) => [path, readFileSync(join(server.dataDirectory, path), 'utf8')]);
  await server.stop();
  return { match, files };
}

async function serveCopies({ match, files }, count) {
  const data = await scratchDirectory();
  mkdirSync(join(data, 'local', 'matches'), { recursive: true });
  const ids = Array.from({ length: count }, () => randomBytes(8).toString('hex'));
  for (const [index, id] of ids.entries()) {
    mkdirSync(join(data, 'matches', id), { recursive: true });
    const createdAt = `"createdAt":"${new Date(Date.now() - index * 60_000).toISOString()}"`;
    for (const [path, text] of files) {
      writeFileSync(
        join(data, path.replace(match, id)),
        text.replaceAll(match, id).replace(/"createdAt": ?"[^"]*"/, createdAt),
      );
    }
  }
  const { value: server, ms: startMs } = await timed(() => startServer({ dataDirectory: data }));
  const paths = { list: '/bench/matches?limit=10', status: `/bench/matches/${ids.at(-1)}`, health: '/health' };
  return { server, startMs, paths };
}

export default async () => {
  const played = await playOne();
  const [few, many] = [await serveCopies(played, 10), await serveCopies(played, 10_000)];
  const figures = [{ name: 'serve starts, with 10,000 stored', value: many.startMs, unit: 'ms' }];
  for (const call of ['list', 'status', 'health']) {
    const once = async ({ server, paths }) => (await latencies(server.url + paths[call], server.token, 1))[0];
    const pairs = [];
    while (pairs.length < PAIRS) pairs.push([await once(few), await once(many)]);
    const [withFew, withMany] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
    figures.push(
      { name: `${call}, with 10,000 stored`, value: withMany, unit: 'ms' },
      {
        name: '  against 10 stored',
        value: withMany / withFew,
        unit: 'x',
        target: { atMost: 1.25 },
      },
    );
  }
  for (const { server } of [few, many]) {
    await server.stop();
    rmSync(server.dataDirectory, { recursive: true });
  }
  return figures;
};
