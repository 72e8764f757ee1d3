import { stat } from 'node:fs/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { SENDER_LIMITS } from '../../lib/http-server.ts';
import { MatchDirectory } from '../../match/directory.ts';
import { packedTranscriptPath } from '../../match/transcript/file.ts';
import { SeatClient } from '../../seat/client.ts';
import { LIMITS } from '../../seat/limits.ts';
import { END_TURN } from '../support/barrier.ts';
import { startServer } from '../support/server.ts';
import { READS, rogueSeat, WRITES } from './rogue.ts';

// One match, in which a test takes a turn if it needs one.
let server;
let directory;
let tokens;
let rogue;
let self;

beforeAll(async () => {
  server = await startServer({ render: false });
  const style = { communicationStyle: 'async' };
  const protocols = [{ defuser: style, expert: style }];
  const { match, seats } = await server.create({ seed: 5, challengers: [...'abcdef'], protocols });
  directory = MatchDirectory.of(server.dataDirectory, match);
  tokens = seats.map(({ token }) => token);
  rogue = rogueSeat(server.url, tokens[0]);
  self = new SeatClient({ url: server.url, token: tokens[0] });
});

afterAll(async () => {
  rogue[Symbol.dispose]();
  await server.stop();
});

/** With no retry: each call must be answered the first time. */
async function otherFivePlay() {
  const play = async (token) => {
    expect(await server.call('GET', '/observe?wait=60', { token })).toMatchObject({ body: { turnOpen: true } });
    const move = { token, body: { actions: [END_TURN] } };
    expect(await server.call('POST', '/move', move)).toMatchObject({ body: { results: [{ ok: true }] } });
  };
  await Promise.all(tokens.slice(1).map(play));
}

/** The rogue can still end its turn, and nothing has crashed or been logged as an error. */
async function expectNextTurn() {
  const { turn } = await self.move({ actions: [END_TURN] });
  expect(await self.observe({ wait: 60 })).toMatchObject({ turn: turn + 1, turnOpen: true });
  const { body } = await server.call('GET', `/bench/matches/${(await self.role()).match}`);
  expect(body.recoveries).toBe(0);
  expect(server.log()).not.toMatch(/"level":[56]0/);
}

const note = (text) => [{ type: 'note', text }];
const notes = async () => (await self.observe()).notes.map(({ text }) => text);

test('a seat that sends slowly uses up only its own requests, and gets them back when it hangs up', async () => {
  const open = (withheld) =>
    Array.from({ length: LIMITS.openRequestsPerRole }, () => rogue.beginMove(note('never sent'), { withheld }));
  // Stopping within the body, and within the headers.
  const sockets = await Promise.all([...open(1), ...open(100)]);
  await expect.poll(() => rogue.send(['/role'])).toBe(429);
  await otherFivePlay();
  for (const socket of sockets) socket.destroy();
  expect(await notes()).toEqual([]);
  await expectNextTurn();
});

test('a seat that holds every connection open cannot keep the other five out', async () => {
  const sockets = [];
  while (sockets.length <= SENDER_LIMITS.connections) {
    sockets.push(...(await Promise.all(Array.from({ length: 256 }, rogue.openConnection))));
  }
  using newcomer = rogueSeat(server.url, tokens[1]);
  const status = await newcomer.send(['/role']);
  for (const socket of sockets) socket.resetAndDestroy();
  expect(status).toBe(200);
});

test('a move whose sender hangs up is applied whole or not at all, and once when it is sent again', async () => {
  const keys = ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h'];
  for (const [index, key] of keys.entries()) {
    const socket = await rogue.beginMove(note(key), { key, withheld: index % 2 });
    if (index < 4) socket.end();
    else socket.resetAndDestroy();
    const again = { token: tokens[0], body: { actions: note(key) }, headers: { 'idempotency-key': key } };
    expect((await server.call('POST', '/move', again)).body.results).toEqual([{ ok: true }]);
  }
  await otherFivePlay();
  expect(await notes()).toEqual(keys);
  await expectNextTurn();
});

test('a seat that floods is refused, while the other five are answered', async () => {
  let floods = true;
  const flood = rogue.flood([...Object.values(READS), ...Object.values(WRITES)], () => floods);
  await expect.poll(() => rogue.send(['/role'])).toBe(429);
  await otherFivePlay().finally(() => (floods = false));
  expect([...(await flood)].filter((status) => status >= 500)).toEqual([]);
  await expectNextTurn();
});

test('what a seat can store in one turn has an end', async () => {
  const sizeOf = async (path) => (await stat(path)).size;
  const stored = async () =>
    (await sizeOf(directory.journalPath())) + (await sizeOf(packedTranscriptPath(directory, 0, 'defuser')));
  const repeat = async (call, times) => {
    let left = times;
    const lane = async () => {
      while (left > 0) if (left-- && (await rogue.send(call)) === 429) left++;
    };
    await Promise.all(Array.from({ length: 16 }, lane));
  };
  await repeat(WRITES['full moves'], LIMITS.actionsPerTurn / LIMITS.actionsPerMove);
  await repeat(WRITES.messages, LIMITS.teamMessagesPerTurn);
  await repeat(WRITES.reports, LIMITS.reportsPerTurn);
  for (const [name, call] of Object.entries(WRITES)) {
    const before = await stored();
    await repeat(call, 5);
    expect(await stored(), name).toBe(before);
  }
  await otherFivePlay();
  await expectNextTurn();
});
