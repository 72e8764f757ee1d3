import { fork } from 'node:child_process';
import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PROGRAM } from '../../lib/package.ts';
import { MatchDirectory } from '../../match/directory.ts';
import { resolve } from '../../match/resolve.ts';
import { BUILT_IN_SCENARIOS } from '../../match/scenario.ts';
import { ANCHOR, SEATS } from '../../seat/seats.ts';
import { mintMatchToken } from '../../seat/token.ts';
import { descendants } from './processes.ts';

export const [ARENA, ARENA_SHORT] = BUILT_IN_SCENARIOS;
export const END_TURN = { type: 'end_turn' };

const { publicKey, privateKey } = generateKeyPairSync('ed25519');
export const MATCH_KEY = privateKey;

export const seatsNamed = (...challengers) => challengers.map((challenger) => ({ challenger }));
export const rowOf = ({ rank }, seat) => rank.find((row) => row.seat === seat);
export const SIX_PLAYED = seatsNamed('a', 'b', 'c', 'd', 'e', 'f');

/**
 * Runs a real barrier and engine, and resolves once the first turn is open or the match has failed.
 * The request defaults to arena-short on seed 42 with six played seats. End it with `stop`, or `await using`.
 */
export async function startMatch(
  request = {},
  { dataDirectory = undefined, id = randomBytes(8).toString('hex'), flags = [], wait = true, moreEnv = {} } = {},
) {
  const scratch = mkdtempSync(join(tmpdir(), 'meerkat-test-'));
  chmodSync(scratch, 0o711);
  const data = dataDirectory ?? scratch;
  // A list of seats speaks for all six.
  const seats = request.seats && SEATS.map((seat) => request.seats[seat] ?? { challenger: ANCHOR });
  const defaults = { scenario: ARENA_SHORT, seed: 42, seats: seats ?? SIX_PLAYED };
  const spec = await resolve({ ...request, seats, ...(!request.resume && { ...defaults, ...request }) }, data);
  const tokenFor = (claims) => mintMatchToken(privateKey, { match: id, role: 'defuser', generation: 0, ...claims });
  const tokens = await Promise.all(SEATS.map((seat) => tokenFor({ seat })));
  const env = {
    PATH: process.env.PATH,
    // A killed barrier leaves its engine's home behind.
    TMPDIR: scratch,
    MEERKAT_LOG_LEVEL: process.env.MEERKAT_LOG_LEVEL ?? 'silent',
    MEERKAT_DATA: data,
    MEERKAT_MATCH: id,
    MEERKAT_SPEC: JSON.stringify(spec),
    MEERKAT_MATCH_PUBLIC_KEY: publicKey.export({ type: 'spki', format: 'pem' }),
    ...moreEnv,
  };

  const match = {
    id,
    dataDirectory: data,
    directory: MatchDirectory.of(data, id),
    tokens,
    tokenFor,
    url: '',
    process: undefined,

    /** `who` is a seat number, a token, or null. Gives the status, headers and parsed body. */
    async call(who, path, body = undefined, { method = body === undefined ? 'GET' : 'POST', headers = {} } = {}) {
      const token = typeof who === 'number' ? tokens[who] : who;
      const response = await fetch(match.url + path, {
        method,
        headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
        body: typeof body === 'string' ? body : JSON.stringify(body),
      });
      const type = response.headers.get('content-type') ?? '';
      const read = type.includes('json') ? response.json() : type.includes('text') ? response.text() : response.bytes();
      return { status: response.status, headers: response.headers, body: await read };
    },
    /** The body of an answer that must be 200. */
    async ok(...request) {
      const { status, body } = await match.call(...request);
      if (status !== 200) throw new Error(`${request[1]} answered ${status}: ${JSON.stringify(body)}`);
      return body;
    },
    status: (query = '') => match.ok(null, `/status${query}`),
    observe: (seat, query = '') => match.ok(seat, `/observe${query}`),
    move: (seat, ...actions) => match.ok(seat, '/move', { actions }),
    /** The result of one action. */
    act: async (seat, action) => (await match.move(seat, action)).results[0],
    control: async (method, path, body) =>
      match.ok(await tokenFor({ role: 'control' }), `/control/${path}`, body, { method }),
    untilDone: () => match.status('?until=done&wait=100'),
    untilStarted: () => match.status('?until=started&wait=100'),

    /** Resolves with the scoreboard once it satisfies `holds`. */
    async until(holds) {
      for (let tag = ''; ;) {
        const { body, headers } = await match.call(null, '/status?wait=30', undefined, {
          headers: { 'if-none-match': tag },
        });
        if (holds(body)) return body;
        tag = headers.get('etag');
      }
    },

    /** Ends the turn for every pending seat, so many times, and resolves with the scoreboard after that. */
    async endTurns(count = 1) {
      let status = await match.status();
      for (const last = status.turn + count; status.turn < last && !status.done;) {
        const { turn, waiting } = status;
        await Promise.all(waiting.map(({ seat }) => match.move(seat, END_TURN)));
        status = await match.until((now) => now.done || now.turn > turn);
      }
      return status;
    },

    killEngine: () => process.kill(descendants(match.process.pid, 'engine')[0].pid, 'SIGKILL'),

    /** Kills each engine as soon as it has replayed, until the match has failed. */
    async crashForGood() {
      for (let status = await match.status(); !status.done;) {
        const { recoveries } = status;
        match.killEngine();
        status = await match.until((now) => now.done || now.recoveries > recoveries);
      }
    },

    async kill(signal = 'SIGKILL') {
      const child = match.process;
      if (child.exitCode !== null || child.signalCode !== null) return;
      child.kill(signal);
      await once(child, 'exit');
    },

    /** Starts the barrier, again after `kill`, on the same port. */
    async start() {
      const port = match.url ? new URL(match.url).port : '0';
      match.process = fork(PROGRAM, ['barrier', '--port', port, ...flags], { env, execArgv: [] });
      const [listening] = await once(match.process, 'message');
      match.url = `http://127.0.0.1:${listening.port}`;
      if (wait) await match.untilStarted();
    },

    /** Also removes the data directory, unless the caller gave it. */
    async stop() {
      await match.kill('SIGTERM');
      rmSync(scratch, { recursive: true, force: true });
    },
    [Symbol.asyncDispose]: () => match.stop(),
  };
  await match.start();
  return match;
}
