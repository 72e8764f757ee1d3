// Time in which meerkat itself is away is never a seat's. Each test freezes one part for longer than the deadline.
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { sendHeartbeats } from '../../api/heartbeats.ts';
import { END_TURN, MATCH_KEY, rowOf, seatsNamed, startMatch } from '../support/barrier.ts';
import { descendants } from '../support/processes.ts';
import { startServer } from '../support/server.ts';

const turnDeadlineSeconds = 4;

async function freeze(pid, meanwhile = () => {}) {
  process.kill(pid, 'SIGSTOP');
  const result = meanwhile();
  await sleep(1000 * (turnDeadlineSeconds + 1));
  process.kill(pid, 'SIGCONT');
  await result;
}

describe.concurrent('a healthy seat keeps its place, and a hung one still loses it', () => {
  const request = { seats: seatsNamed('healthy', 'hung'), turnDeadlineSeconds, turns: 1 };
  const lost = (scoreboard) => [0, 1].map((seat) => rowOf(scoreboard, seat).dnf);

  test('when the barrier was frozen', async () => {
    await using match = await startMatch(request);
    await freeze(match.process.pid);
    await match.move(0, END_TURN);
    expect(lost(await match.untilDone())).toEqual([false, true]);
  });

  test('when the engine was frozen', async () => {
    await using match = await startMatch(request);
    const [engine] = descendants(match.process.pid, 'engine');
    await freeze(engine.pid, () => match.move(1, { type: 'research', tech: 'Pottery' }));
    await match.move(0, END_TURN);
    expect(lost(await match.untilDone())).toEqual([false, true]);
  });

  test("when a cluster's API was down, which a driver inside the cluster does not need", async () => {
    const seats = [{ challenger: 'healthy' }, { challenger: 'hung', isolation: 'namespace' }, { challenger: 'hung' }];
    await using match = await startMatch({ ...request, seats }, { moreEnv: { MEERKAT_HEARTBEAT: '1' } });
    const meanwhile = await match.until((now) => rowOf(now, 1).dnf);
    expect(meanwhile.seatsPending).toEqual(['Agent0', 'Agent2']);
    await match.move(0, END_TURN);
    const stop = new AbortController();
    const runtime = { list: async () => [{ id: match.id, barrierUrl: match.url, scoreboard: meanwhile }] };
    void sendHeartbeats(runtime, MATCH_KEY, stop.signal);
    const final = await match.untilDone().finally(() => stop.abort());
    expect([0, 2].map((seat) => rowOf(final, seat).dnf)).toEqual([false, true]);
  });

  test('when meerkat serve was frozen', async () => {
    const server = await startServer({ render: false });
    await using _stop = { [Symbol.asyncDispose]: () => server.stop() };
    const { match, seats } = await server.create({ challengers: ['healthy', 'hung'], turnDeadlineSeconds, turns: 1 });
    await freeze(server.pid);
    // On a new connection: the server drops those that were idle for so long.
    await server.drive(seats[0].token, 'idle');
    expect(lost(await server.untilDone(match))).toEqual([false, true]);
  });
});
