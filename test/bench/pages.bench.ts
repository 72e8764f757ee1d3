import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MatchDirectory } from '../../core/match/directory.ts';
import { startServer } from '../support/server.ts';

const REQUESTS = 200;

async function milliseconds(server, path) {
  const start = performance.now();
  const { status } = await server.harness('GET', path);
  if (status !== 200) throw new Error(`${path} answered ${status}`);
  return performance.now() - start;
}

async function median(server, path) {
  const times = [];
  for (let count = 0; count < REQUESTS; count++) times.push(await milliseconds(server, path));
  return times.sort((a, b) => a - b)[REQUESTS / 2];
}

export default async function () {
  const server = await startServer({ render: false });
  try {
    const { match } = await server.create({ challengers: [] });
    const scoreboard = await server.untilDone(match);
    const manifest = await MatchDirectory.of(server.dataDirectory, match).manifest();
    const storeCopies = (from, to) => {
      for (let count = from; count < to; count++) {
        const id = count.toString(16).padStart(16, '0');
        const copy = MatchDirectory.of(server.dataDirectory, id);
        mkdirSync(copy.root);
        writeFileSync(
          copy.manifestPath(),
          JSON.stringify({ ...manifest, id, createdAt: new Date(count).toISOString() }),
        );
        writeFileSync(copy.scoreboardPath(), JSON.stringify({ ...scoreboard, match: id }));
      }
      // As if the last match had been created a while ago.
      utimesSync(join(server.dataDirectory, 'matches'), to, to);
    };

    // One full page, so that both lists show as many matches.
    storeCopies(1, 25);
    await median(server, '/');
    const few = await median(server, '/');
    storeCopies(25, 10_000);
    const first = await milliseconds(server, '/');
    const many = await median(server, '/');
    return [
      { name: 'GET / with 25 stored matches', value: few, unit: 'ms' },
      { name: 'GET / with 10,000, against 25', value: many / few, unit: 'x', target: { atMost: 1.5 } },
      { name: 'the first GET / that finds 10,000', value: first, unit: 'ms' },
      { name: 'GET /match/{id}, 30 turns', value: await median(server, `/match/${match}`), unit: 'ms' },
      { name: 'GET recap, 30 turns', value: await median(server, `/bench/matches/${match}/recap`), unit: 'ms' },
    ];
  } finally {
    await server.stop();
  }
}
