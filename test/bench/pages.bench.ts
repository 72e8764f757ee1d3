import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MatchDirectory } from '../../match/directory.ts';
import { startServer } from '../support/server.ts';
import { latencies, median } from './measure.ts';

const REQUESTS = 200;

const typicalMs = async (server, path, requests = REQUESTS) =>
  median(await latencies(server.url + path, server.token, requests));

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
    await typicalMs(server, '/');
    const few = await typicalMs(server, '/');
    storeCopies(25, 10_000);
    const first = await typicalMs(server, '/', 1);
    const many = await typicalMs(server, '/');
    return [
      { name: 'GET / with 25 stored matches', value: few, unit: 'ms' },
      { name: 'GET / with 10,000, against 25', value: many / few, unit: 'x', target: { atMost: 1.5 } },
      { name: 'the first GET / that finds 10,000', value: first, unit: 'ms' },
      { name: 'GET /match/{id}, 30 turns', value: await typicalMs(server, `/match/${match}`), unit: 'ms' },
      { name: 'GET recap, 30 turns', value: await typicalMs(server, `/bench/matches/${match}/recap`), unit: 'ms' },
    ];
  } finally {
    await server.stop();
  }
}
