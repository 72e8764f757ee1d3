import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { SeatClient, SeatOver } from '../../seat/client.ts';
import { startMatch } from '../support/barrier.ts';
import { clientOf } from '../support/policies.ts';

const TEAM = { challenger: 'team', protocols: { defuser: {}, expert: {} } };

let match;
beforeAll(async () => {
  match = await startMatch({ seats: [...['a', 'b', 'c', 'd'].map((challenger) => ({ challenger })), TEAM] });
});
afterAll(() => match.stop());

/** A proxy before the barrier that meets its first requests with the given faults, one each. */
async function faultyPath(...faults) {
  const arrivals = [];
  const server = createServer((incoming, outgoing) => {
    arrivals.push(performance.now());
    const forward = (onAnswer) => {
      const { method, headers } = incoming;
      incoming.pipe(request(match.url + incoming.url, { method, headers }, onAnswer));
    };
    const fault = faults.shift();
    if (fault) fault({ incoming, outgoing, forward });
    else forward((answer) => answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, arrivals };
}

const answers =
  (status, headers = {}) =>
  ({ outgoing }) =>
    outgoing.writeHead(status, headers).end('<html>a proxy speaks</html>');
const losesAnswer = ({ outgoing, forward }) => forward(() => outgoing.destroy());
const cutsAnswer = ({ outgoing, forward }) =>
  forward((answer) => outgoing.writeHead(200, answer.headers).write('{"tu', () => outgoing.destroy()));

test('reaches every endpoint, in each format', async () => {
  const client = clientOf(match, 0, { url: `${match.url}/bench/matches/${match.id}/` });
  const { id: unit, x, y } = (await client.observe()).units.find(({ can }) => can.includes('found_city'));
  expect(await client.path({ unit, x, y })).toMatchObject({ unit, turns: 0 });
  const { results } = await client.move({ turn: 1, actions: [{ type: 'found_city', unit, name: 'Tōkyō' }] });

  expect(await client.city({ id: results[0].city })).toMatchObject({ name: 'Tōkyō' });
  expect((await client.map({ x, y, radius: 1 })).tiles).toHaveLength(9);
  expect((await client.rules({ name: 'Bronze Working', kind: undefined })).rules).toMatchObject([{ kind: 'tech' }]);
  expect(await client.role()).toMatchObject({ seat: 0, role: 'defuser' });
  expect(await client.text('observe')).toContain('Tōkyō');
  expect(await client.text('city', { id: results[0].city })).toContain('Tōkyō');
  const png = await client.png({ width: 200, height: 100 });
  expect([png.toString('latin1', 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual(['PNG', 200, 100]);
});

describe('retrying', () => {
  test('a move whose answer is lost applies once', async () => {
    const { url } = await faultyPath(losesAnswer, cutsAnswer);
    const client = clientOf(match, 1, { url });
    const note = { actions: [{ type: 'note', text: 'once' }] };
    expect(await client.move(note)).toMatchObject({ results: [{ ok: true }] });
    expect((await client.observe()).notes).toHaveLength(1);
    await client.move(note);
    expect((await client.observe()).notes).toHaveLength(2);
  });

  test('so does a message', async () => {
    const { url } = await faultyPath(losesAnswer);
    const client = clientOf(match, 4, { url });
    await client.sendMessage('once');
    expect((await client.readMessages()).messages).toMatchObject([{ role: 'defuser', text: 'once' }]);
  });

  test.each([429, 502, 503, 504])('outlasts a %i', async (status) => {
    const { url, arrivals } = await faultyPath(answers(status));
    expect(await clientOf(match, 1, { url }).role()).toMatchObject({ seat: 1 });
    expect(arrivals).toHaveLength(2);
  });

  test('comes back no sooner than Retry-After', async () => {
    const { url, arrivals } = await faultyPath(answers(429, { 'retry-after': '0.5' }));
    await clientOf(match, 1, { url }).role();
    expect(arrivals[1] - arrivals[0]).toBeGreaterThan(400);
  });

  test('gives up when its patience ends, naming the server and the cause', async () => {
    const { url } = await faultyPath(...Array(50).fill(answers(502)));
    await expect(clientOf(match, 1, { url, patienceSeconds: 0.05 }).role()).rejects.toThrow(
      `${url} is not serving role (HTTP 502 Bad Gateway) after 0.05 s of trying`,
    );
  });

  test('a signal ends the pause between attempts', async () => {
    const { url, arrivals } = await faultyPath(answers(503, { 'retry-after': '3000' }));
    const stop = new AbortController();
    const calling = clientOf(match, 1, { url }).withSignal(stop.signal).role();
    await expect.poll(() => arrivals.length).toBe(1);
    stop.abort();
    await expect(calling).rejects.toMatchObject({ name: 'AbortError' });
  });

  test('waits for a barrier that was killed to recover', async () => {
    await match.kill();
    const moving = clientOf(match, 2).move({ turn: 1, actions: [{ type: 'research', tech: 'Alphabet' }] });
    await match.start();
    expect(await moving).toMatchObject({ results: [{ ok: true }] });
  });
});

describe('stopping', () => {
  test("a refusal is thrown at once, in the server's words", async () => {
    const { url, arrivals } = await faultyPath();
    await expect(clientOf(match, 1, { url }).move({ turn: 9, actions: [] })).rejects.toMatchObject({
      status: 412,
      message: expect.stringContaining('it is turn 1'),
    });
    expect(arrivals).toHaveLength(1);
  });

  test('409 and 410 say that the seat is over', async () => {
    await clientOf(match, 3).move({ actions: [{ type: 'forfeit' }] });
    const { url, arrivals } = await faultyPath(answers(410));
    const client = clientOf(match, 3, { url });
    for (const expected of [{ status: 410 }, { status: 409, fields: { dnf: true } }]) {
      const error = await client.observe().catch((thrown) => thrown);
      expect(error).toBeInstanceOf(SeatOver);
      expect(error).toMatchObject(expected);
    }
    expect(arrivals).toHaveLength(2);
  });

  test('a server that is not meerkat is named as the cause', async () => {
    const { url } = await faultyPath(answers(200));
    await expect(clientOf(match, 1, { url }).observe()).rejects.toThrow('check that MEERKAT_URL');
  });

  test('no error holds the token, even where a proxy repeats it', async () => {
    const repeats = ({ incoming, outgoing }) =>
      outgoing.writeHead(403).end(JSON.stringify({ error: `denied: ${incoming.headers.authorization}` }));
    const { url } = await faultyPath(repeats, losesAnswer);
    const client = clientOf(match, 1, { url, patienceSeconds: 0 });
    for (const words of ['denied: Bearer [token]', 'is not serving']) {
      const error = await client.role().catch((thrown) => thrown);
      expect(error.message).toContain(words);
      expect(inspect(error, { depth: 9 })).not.toContain(match.tokens[1]);
    }
  });
});

describe('from the environment', () => {
  test.each(['%s', '%s\n', '\uFEFF%s\r\n', '\n  %s  \n\n'])('reads a token file saved as %j', async (layout) => {
    const file = join(match.dataDirectory, 'token');
    await writeFile(file, layout.replace('%s', match.tokens[2]));
    const client = SeatClient.fromEnv({ MEERKAT_URL: match.url, MEERKAT_TOKEN_FILE: file });
    expect(await client.role()).toMatchObject({ seat: 2 });
  });

  const MEERKAT_URL = 'http://127.0.0.1:1';
  test.each([
    [{ MEERKAT_TOKEN: 's3cret' }, 'MEERKAT_URL is not set'],
    [{ MEERKAT_URL: 'localhost:8080', MEERKAT_TOKEN: 's3cret' }, 'not an http or https URL'],
    [{ MEERKAT_URL: 's3cret', MEERKAT_TOKEN: MEERKAT_URL }, 'not an http or https URL'],
    [{ MEERKAT_URL }, 'no seat token'],
    [{ MEERKAT_URL, MEERKAT_TOKEN: 'Bearer s3cret' }, 'without Bearer'],
    [{ MEERKAT_URL, MEERKAT_TOKEN_FILE: 's3cret' }, 'cannot read MEERKAT_TOKEN_FILE (ENOENT)'],
    [{ MEERKAT_URL, MEERKAT_TOKEN: 's3cret', MEERKAT_TOKEN_FILE: 'file' }, 'both set'],
  ])('refuses %j without repeating a value', (env, words) => {
    expect(() => SeatClient.fromEnv(env)).toThrow(words);
    expect(() => SeatClient.fromEnv(env)).not.toThrow('s3cret');
  });
});
