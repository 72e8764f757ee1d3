// Plays a match on the small volume named by its argument, which it fills and clears. It throws at any fault.
import assert from 'node:assert/strict';
import { EventEmitter, once } from 'node:events';
import { rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { MatchDirectory } from '../../match/directory.ts';
import { SeatClient } from '../../seat/client.ts';
import { descendants } from '../support/processes.ts';
import { startServer } from '../support/server.ts';
import { audit, playAsWitness } from './witness.ts';

const [dataDirectory] = process.argv.slice(2);
const ballast = join(dataDirectory, 'ballast');

function fill() {
  const { blocks, bsize } = statfsSync(dataDirectory);
  assert.throws(() => writeFileSync(ballast, Buffer.alloc(blocks * bsize)), { code: 'ENOSPC' });
}

const server = await startServer({ dataDirectory, render: false });
try {
  const { match, seats } = await server.create({ seed: 3, turns: 10, challengers: [...'abcdef'] });
  const progress = new EventEmitter();
  const playing = Promise.all(
    seats.map(({ token }) => playAsWitness(new SeatClient({ url: server.url, token }), () => progress.emit('move'))),
  );

  async function untilHeld() {
    for (; ; await sleep(25)) {
      const { body } = await server.call('GET', `/bench/matches/${match}`);
      assert.equal(body.done, false, body.error);
      if (/make room/.test(body.error)) break;
    }
    const move = { token: seats[0].token, body: { actions: [{ type: 'say', text: 'refused' }] } };
    assert.equal((await server.call('POST', '/move', move)).status, 503);
  }

  for (const alsoKilled of [false, true]) {
    for (let moves = 0; moves < 8; moves++) await once(progress, 'move');
    fill();
    await untilHeld();
    if (alsoKilled) {
      process.kill(descendants(server.pid, 'barrier')[0].pid, 'SIGKILL');
      while (!server.log().includes('the barrier died')) await sleep(25);
      await untilHeld();
      const refusal = await server.harness('POST', '/bench/matches', { scenario: 'arena-short' });
      assert.deepEqual([refusal.status, /volume|room/.test(refusal.body.error)], [503, true], refusal.body.error);
    }
    rmSync(ballast);
  }

  await audit(MatchDirectory.of(dataDirectory, match), await server.untilDone(match), await playing);
} finally {
  await server.stop();
}
