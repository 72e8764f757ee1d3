import { existsSync } from 'node:fs';
import { chmod, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { test as base, describe } from 'vitest';
import { MatchDirectory } from '../../match/directory.ts';
import { END_TURN } from '../support/barrier.ts';
import { descendants, environmentOf, isRunning, openFilesOf } from '../support/processes.ts';
import { scratchDirectory, startServer } from '../support/server.ts';

const PASS = { actions: [END_TURN] };

/** `serve()` starts one more server on the test's data directory. */
const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's dependencies from this pattern
  data: async ({}, use) => {
    const data = await scratchDirectory();
    await use(data);
    await rm(data, { recursive: true });
  },
  serve: async ({ data }, use) => {
    const servers = [];
    await use(async (options = {}) => {
      servers.push(await startServer({ dataDirectory: data, render: false, ...options }));
      return servers.at(-1);
    });
    await Promise.all(servers.map((server) => server.stop()));
  },
});

const notesOf = async (server, { seats }) =>
  (await server.call('GET', '/observe', { token: seats[0].token })).body.notes;
const act = (server, { seats }, body) => server.call('POST', '/move', { token: seats[0].token, body });
const NOTE = { actions: [{ type: 'note', text: 'acknowledged' }] };
const NOTED = [{ turn: 1, text: 'acknowledged' }];

describe.concurrent('the local runtime', () => {
  test('a match outlives its barrier, and a server that is stopped or killed', async ({ serve, expect }) => {
    let server = await serve({ env: { OPENAI_API_KEY: 'private' } });
    const match = await server.create({ challengers: ['a'], turns: 1 });
    await act(server, match, NOTE);
    await server.harness('POST', `/bench/matches/${match.match}/pause`);

    const [barrier] = descendants(server.pid, 'barrier');
    expect(JSON.stringify(environmentOf(barrier))).not.toMatch(/private/i);
    process.kill(barrier.pid, 'SIGKILL');
    const down = await server.call('GET', '/observe', { token: match.seats[0].token });
    expect([down.status, down.headers.get('retry-after')]).toEqual([503, '1']);
    await expect.poll(() => notesOf(server, match)).toEqual(NOTED);

    for (const signal of ['SIGINT', 'SIGKILL']) {
      const children = descendants(server.pid);
      expect(children.map(({ role }) => role).sort()).toEqual(['barrier', 'engine']);
      expect(await server.stop(signal)).toBe(signal === 'SIGINT' ? 0 : null);
      await expect.poll(() => children.filter(isRunning)).toEqual([]);
      server = await serve();
      await expect.poll(() => notesOf(server, match)).toEqual(NOTED);
    }
    expect((await server.call('GET', `/bench/matches/${match.match}`)).body.paused).toBe(true);

    await act(server, match, PASS);
    expect((await server.untilDone(match.match)).phase).toBe('Finished');
    await expect.poll(() => descendants(server.pid)).toEqual([]);
  });

  test("servers that share a data directory serve and delete each other's matches", async ({ serve, expect }) => {
    const owner = await serve();
    const match = await owner.create({ challengers: ['a'] });
    const guest = await serve();
    await act(guest, match, NOTE);
    expect(await notesOf(owner, match)).toEqual(NOTED);
    expect((await guest.harness('GET', '/bench/matches')).body).toMatchObject([
      { match: match.match, phase: 'Running' },
    ]);
    expect(descendants(guest.pid)).toEqual([]);

    await guest.harness('DELETE', `/bench/matches/${match.match}`);
    await expect.poll(() => descendants(owner.pid)).toEqual([]);
    expect((await act(owner, match, NOTE)).status).toBe(410);
  });

  test('a record that cannot be read is kept, and a barrier that cannot start fails its match', async ({
    serve,
    data,
    expect,
  }) => {
    let server = await serve();
    const { match } = await server.create({ challengers: ['a'] });
    await server.stop();
    const record = join(data, 'local', 'matches', `${match}.json`);
    const stored = await readFile(record, 'utf8');

    await writeFile(record, stored.replace('"format":2', '"format":99'));
    server = await serve();
    await expect.poll(server.log).toContain('stored by a newer meerkat');
    await server.stop();

    await writeFile(record, stored.replace('"challenger":"a"', '"challenger":"a","unheardOf":1'));
    server = await serve();
    const { phase, error, rank } = await server.untilDone(match);
    expect([phase, rank.map((row) => row.rank)]).toEqual(['Failed', [0, 0, 0, 0, 0, 0]]);
    expect(error).toContain('unheardOf');
    expect((await server.harness('GET', `/bench/matches/${match}/saves`)).body.saves).toHaveLength(1);
  });

  test('a deleted match is rendered in the background, through a crash and a restart', async ({
    serve,
    data,
    expect,
  }) => {
    let server = await serve({ render: true });
    const { match } = await server.create({ challengers: ['a'] });
    await server.harness('DELETE', `/bench/matches/${match}`);
    const renderer = async (unlike) => {
      let found;
      await expect
        .poll(() => (found = descendants(server.pid, 'render').find(({ pid, nice }) => pid !== unlike && nice === 19)))
        .toBeDefined();
      return found;
    };

    const first = await renderer();
    process.kill(first.pid, 'SIGKILL');
    const second = await renderer(first.pid);
    await server.stop();
    expect(isRunning(second)).toBe(false);

    server = await serve({ render: true });
    await expect.poll(() => readdir(join(data, 'local', 'work'))).toEqual([]);
    expect(existsSync(join(data, 'matches', match, 'media', 'world.mp4'))).toBe(true);
  });

  test('matches deleted or abandoned as they start leave nothing behind', async ({ serve, data, expect }) => {
    await chmod(data, 0o711);
    const server = await serve({ env: { TMPDIR: data } });
    const listed = async () => (await server.harness('GET', '/bench/matches')).body;
    await listed();
    const openAtFirst = openFilesOf(server);
    const order = { scenario: 'arena-short', challengers: ['a'] };

    for (const stage of ['listed', 'barrier', 'engine']) {
      const creating = server.harness('POST', '/bench/matches', order);
      await expect.poll(listed).toHaveLength(1);
      if (stage !== 'listed') await expect.poll(() => descendants(server.pid, stage)).toHaveLength(1);
      const [{ match }] = await listed();
      const children = descendants(server.pid);
      await server.harness('DELETE', `/bench/matches/${match}`);
      const { status } = await creating;
      expect([200, 410]).toContain(status);
      await expect.poll(() => children.filter(isRunning)).toEqual([]);
    }

    const hangUp = new AbortController();
    const abandoned = server.call('POST', '/bench/matches', {
      token: server.token,
      body: order,
      signal: hangUp.signal,
    });
    await expect.poll(listed).toHaveLength(1);
    hangUp.abort();
    await expect(abandoned).rejects.toThrow();
    await expect.poll(listed).toEqual([]);

    await expect.poll(() => descendants(server.pid)).toEqual([]);
    await expect.poll(() => readdir(join(data, 'local', 'work'))).toEqual([]);
    await expect.poll(() => openFilesOf(server)).toEqual(openAtFirst);
    expect((await readdir(data)).filter((name) => name.startsWith('meerkat-'))).toEqual([]);
    for (const id of await readdir(join(data, 'matches'))) {
      expect(await MatchDirectory.of(data, id).recordedTurns()).toEqual([1]);
    }
  });
});
