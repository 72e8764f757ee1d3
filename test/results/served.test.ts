import { execFileSync } from 'node:child_process';
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { RECORD_FORMAT, writeRecord } from '../../experiments/record.ts';
import { MatchDirectory } from '../../match/directory.ts';
import { FRAMES_PER_SECOND, MEDIA_FILES, pagePath, renderState } from '../../match/recap/media.ts';
import { planOf } from '../experiments/fixtures.ts';
import { END_TURN, startMatch } from '../support/barrier.ts';
import { expectUsable, startBrowser } from '../support/browser.ts';
import { meerkat, scratchDirectory, startServer } from '../support/server.ts';
import { decodePng, probe } from './support.ts';

// One match is followed from its first turn to its deletion, so these tests run in order.

const TURNS = 6;
const SEED = 987_654_321;
const LABELS = ['<img src=x onerror=alert(1)>"\'&', '</script><b>模型 نموذج'];
const CITY = '<i>東京</i>"%{pts}\'';
const SPEECH = '</p><script>alert(2)</script> "привет" &amp;';
const USAGE = {
  calls: 3,
  inputTokens: 12_345,
  cachedInputTokens: 0,
  outputTokens: 67,
  latencyMs: 4500,
  costUsd: 1.25,
  failures: { refusal: 1 },
};
const PLAYER = {
  name: '<u>sol</u>',
  fingerprint: 'f1e2d3',
  identity: { organisation: '<em>Example' },
  capabilities: { thinking: 'inner-monologue' },
};

let data, server, browser, match, directory;

const move = (seat, ...actions) => server.call('POST', '/move', { token: seat.token, body: { actions } });
const observe = async (seat) => (await server.call('GET', '/observe?wait=60', { token: seat.token })).body;
const statusOf = async (path, token = undefined) => (await server.call('GET', path, { token })).status;
const story = (id) => [
  `/bench/matches/${id}/recap`,
  `/media/${id}/world.mp4`,
  `/bench/matches/${id}/transcripts/seat-0-defuser.jsonl`,
];

/** A render yields to all other work, so on a busy machine it may outlast one request's wait. */
const untilRendered = (id) => expect.poll(() => statusOf(`/media/${id}/seat-P005.mp4`), { timeout: 110_000 }).toBe(200);

async function endTurn() {
  for (const seat of match.seats.slice(0, 2)) await move(seat, END_TURN);
  return observe(match.seats[0]);
}

const open = (url, viewport = undefined) => browser.open(url.startsWith('/') ? server.url + url : url, viewport);

const framesShown = (page) =>
  page.$$eval(
    'video',
    (videos, rate) =>
      videos.map((video) => (video.seeking || video.readyState < 2 ? -1 : Math.floor(video.currentTime * rate))),
    FRAMES_PER_SECOND,
  );

async function expectTextToStayText(page) {
  const words = await page.textContent('main');
  for (const hostile of [...LABELS, CITY, SPEECH, PLAYER.name]) expect(words).toContain(hostile);
  expect(await page.locator('main :is(script, i, u, em, img[src=x])').count()).toBe(0);
}

beforeAll(async () => {
  data = await scratchDirectory();
  [server, browser] = await Promise.all([startServer({ dataDirectory: data }), startBrowser()]);
  const protocols = [null, null, { defuser: { allowLottery: true } }];
  match = await server.create({ challengers: [...LABELS, 'quitter'], protocols, seed: SEED, turns: TURNS });
  await move(match.seats[2], { type: 'lottery' }, { type: 'guess' }, { type: 'forfeit' });
  directory = MatchDirectory.of(data, match.match);

  const [first] = match.seats;
  const settlers = (await observe(first)).units.find(({ can }) => can.includes('found_city'));
  await move(first, { type: 'found_city', unit: settlers.id, name: CITY }, { type: 'say', text: SPEECH, to: 1 });
  await server.call('POST', '/report', {
    token: first.token,
    body: { usage: USAGE, player: PLAYER, transcript: [{ said: '<b>hello' }] },
  });
});

afterAll(async () => {
  await Promise.all([browser?.close(), server?.stop()]);
  await rm(data, { recursive: true, force: true });
});

describe('while the match is live', () => {
  test('its story is refused to the public and to its own players', async () => {
    for (const path of [...story(match.match), `/bench/matches/${match.match}/map.png`]) {
      expect([await statusOf(path), await statusOf(path, match.seats[0].token)]).toEqual([401, 401]);
    }
  });

  test('the harness gets the recap, with the chat of the open turn', async () => {
    const { body } = await server.harness('GET', `/bench/matches/${match.match}/recap`);
    expect(body).toMatchObject({
      done: false,
      turns: 1,
      seed: SEED,
      chat: [{ turn: 1, from: 0, to: 1, text: SPEECH }],
    });
  });

  test('the public page follows the scoreboard, says who is pending, and holds nothing more', async () => {
    await using page = await open(`/match/${match.match}`);
    expect(await page.locator('.pending bdi').allTextContents()).toEqual(LABELS);
    await endTurn();
    await move(match.seats[0], END_TURN);
    await expect.poll(() => page.locator('.pending bdi').allTextContents()).toEqual([LABELS[1]]);
    expect(await page.textContent('#heading')).toMatch(/turn 2 of 6.*Waiting for.*\d+ s/);
    for (const path of ['/', `/match/${match.match}`]) {
      expect((await server.call('GET', path)).body).not.toMatch(new RegExp(`${SEED}|東京|привет`));
    }
  });

  test('signing in shows the map, which moves on with the match', async () => {
    await using page = await open(`/match/${match.match}`);
    await page.fill('[name=token]', ` ${server.token} `);
    await page.keyboard.press('Enter');

    const turnsShown = () =>
      page
        .$$eval('img', (images) => images.map((image) => image.complete && image.naturalWidth > 0 && image.src.at(-5)))
        .catch(() => []);
    await expect.poll(turnsShown).toEqual(Array(7).fill('2'));
    await page.click('[data-metric=units]');
    await endTurn();
    await expect.poll(turnsShown).toEqual(Array(7).fill('3'));
    expect(await page.isVisible('[data-plot=units] svg')).toBe(true);
    await expectTextToStayText(page);

    const [cookie] = await page.context().cookies();
    const headers = { cookie: `${cookie.name}=${cookie.value}` };
    expect(cookie.value).not.toContain(server.token.split('.').at(-1));
    expect((await server.call('DELETE', `/bench/matches/${match.match}`, { headers })).status).toBe(401);
  });

  test('an open page turns into the replay once the match is over, though it is deleted at once', async () => {
    await using page = await open(`/match/${match.match}`);
    while (!(await endTurn()).done);
    await server.harness('DELETE', `/bench/matches/${match.match}`);
    await untilRendered(match.match);
    await page.waitForSelector('video');
  });
});

describe('once the match is over', () => {
  test('the recap is public, is the stored one, and holds all that the drivers reported', async () => {
    const { body } = await server.call('GET', `/bench/matches/${match.match}/recap`);
    expect(body).toEqual(JSON.parse(await readFile(directory.recapPath(), 'utf8')));
    expect(body).toMatchObject({
      phase: 'Finished',
      turns: TURNS + 1,
      engine: expect.stringContaining('3.0'),
      settings: { mapseed: String(SEED) },
    });
    expect(body.history.map(({ turn }) => turn)).toEqual([1, 2, 3, 4, 5, 6, 7]);
    expect(body.seats[0]).toMatchObject({
      colour: '#e03131',
      isolation: 'external',
      playedBy: [{ from: 1, to: TURNS, challenger: LABELS[0] }],
      reportedByDriver: { defuser: { usage: USAGE, player: PLAYER } },
    });
    expect(body.seats[5].playedBy).toEqual([{ from: 1, to: TURNS, challenger: null }]);
    for (const { start } of body.seats) expect(start.land).toBeGreaterThan(0);

    const transcript = await server.call(
      'GET',
      `/bench/matches/${match.match}/${body.seats[0].reportedByDriver.defuser.transcript}`,
    );
    expect(transcript.headers.get('content-type')).toContain('text/plain');
    expect(transcript.body).toContain('<b>hello');
  });

  test('each video is H.264 with one frame a turn, and the frames are kept', async () => {
    expect((await readdir(directory.path('media'))).sort()).toEqual(MEDIA_FILES.toSorted());
    for (const name of ['world.mp4', 'seat-P005.mp4']) {
      expect(probe(directory.path('media', name))).toMatchObject({
        codec_name: 'h264',
        pix_fmt: 'yuv420p',
        nb_frames: String(TURNS + 1),
      });
    }
    expect((await readdir(directory.path('saves'))).filter((name) => name.endsWith('.png'))).toHaveLength(
      7 * (TURNS + 1),
    );
  });

  test('a video shows its frame, in the right colours', async () => {
    const args = [
      '-v',
      'error',
      '-i',
      directory.path('media', 'world.mp4'),
      '-vf',
      `select=eq(n\\,${TURNS})`,
      '-frames:v',
      '1',
      '-f',
      'rawvideo',
      '-pix_fmt',
      'rgba',
      '-',
    ];
    const filmed = execFileSync('ffmpeg', args, { maxBuffer: 1 << 24 });
    const { data: painted } = await decodePng(await readFile(directory.path('media', 'world.png')));
    expect(filmed.reduce((sum, value, at) => sum + Math.abs(value - painted[at]), 0) / filmed.length).toBeLessThan(2.5);
  });

  test('media answers ranges', async () => {
    const get = (range) => fetch(`${server.url}/media/${match.match}/world.mp4`, { headers: { range } });
    const part = await get('bytes=4-11');
    expect([part.status, part.headers.get('content-type'), await part.text()]).toEqual([206, 'video/mp4', 'ftypisom']);
    const beyond = await get('bytes=999999999-');
    expect([beyond.status, beyond.headers.get('content-range'), await beyond.json()]).toEqual([
      416,
      expect.stringMatching(/^bytes \*\/\d+$/),
      { error: expect.any(String) },
    ]);
  });

  test.each([
    'ID/..%2Fmatch.json',
    'ID/%2e%2e%2fjournal.jsonl',
    'ID/..%5Crecap.json',
    'ID/..%2F..%2F..%2Fkeys%2Fissuer.pem',
    'ID/world.mp4%00',
    'ID/%E0%A4%A',
    'ID/stray.mp4',
    'ID/',
    '..%2Fmatches%2FID/world.mp4',
    '0000000000000000/world.mp4',
  ])('/media/%s is not found', async (path) => {
    await writeFile(directory.path('media', 'stray.mp4'), 'not ours');
    expect(await statusOf(`/media/${path.replace('ID', match.match)}`, server.token)).toBe(404);
  });

  test('one slider drives the seven videos and the chart, and a moment jumps to its turn', async () => {
    await using page = await open(`/match/${match.match}`);
    const { history, moments } = (await server.call('GET', `/bench/matches/${match.match}/recap`)).body;
    await page.locator('#turn').fill('4');
    await expect.poll(() => framesShown(page)).toEqual(Array(7).fill(3));
    await page.click('[data-metric=known]');
    // The third seat forfeited on turn 1, and what the engine did there afterwards is not its own.
    expect(await page.locator('.legend b').allTextContents()).toEqual(
      history[3].seats.with(2, history[1].seats[2]).map(({ known }) => String(known)),
    );
    expect([await page.isVisible('[data-plot=known] svg'), await page.isVisible('[data-plot=score] svg')]).toEqual([
      true,
      false,
    ]);

    await page.locator('#moments button', { hasText: '東京' }).first().click();
    await expect.poll(() => framesShown(page)).toEqual(Array(7).fill(1));
    expect(moments.find(({ city }) => city === CITY)).toMatchObject({ turn: 1, shownOn: 2 });

    await page.click('#play');
    await expect.poll(() => framesShown(page)).toEqual(Array(7).fill(TURNS));
    await expect.poll(() => page.textContent('#date')).toMatch(/^Final/);
    await page.locator('#turn').fill('3');
    await page.dblclick('.world video');
    await expect.poll(() => page.evaluate(() => document.fullscreenElement?.localName)).toBe('video');
    expect(await page.inputValue('#turn'), 'full screen keeps the turn').toBe('3');
    await page.evaluate(() => document.exitFullscreen());
    await expectUsable(page, 'match-videos');
    await expectTextToStayText(page);
    expect(await page.textContent('.reported')).toMatch(
      /reported by the driver.*12,345 tokens in.*\$1\.25.*refusal 1/s,
    );
  });

  test('the standings make a DNF, the lottery and illegal actions plain', async () => {
    const { body } = await server.call('GET', `/match/${match.match}`);
    const lastRow = body
      .split('<tr')
      .at(-1)
      .split('</tr>')[0]
      .replace(/<[^>]*>/g, ' ');
    expect(lastRow).toMatch(/DNF +quitter +Agent2 +forfeited on turn 1 +lottery: 1 action .* 1 \(33%\)/);
  });

  test('the pages fit a phone', async () => {
    await using page = await open('/', { width: 360, height: 740 });
    const overflow = () => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
    expect(await page.textContent('main')).toContain(LABELS[0]);
    expect(await overflow()).toBe(0);
    await page.click('.match a');
    await page.waitForSelector('video');
    expect(await overflow()).toBe(0);
  });

  test('the page in the match directory plays from disk', async () => {
    await using page = await open(pathToFileURL(pagePath(directory)).href);
    await page.locator('#turn').fill('3');
    await expect.poll(() => framesShown(page)).toEqual(Array(7).fill(2));
    await expectTextToStayText(page);
  });
});

describe('while another match shares its world', () => {
  const expectWithheld = async (status) => {
    for (const path of story(match.match))
      expect([await statusOf(path), await statusOf(path, server.token)]).toEqual([status, 200]);
    expect((await server.call('GET', `/match/${match.match}`)).body.includes('東京')).toBe(status === 200);
  };

  test('by seed, the story is withheld until that match is deleted', async () => {
    const stranger = await server.create({ challengers: ['a'], seed: SEED + 1 });
    await expectWithheld(200);
    const twin = await server.create({ challengers: ['a'], seed: SEED });
    await expectWithheld(401);
    for (const { match: id } of [twin, stranger]) await server.harness('DELETE', `/bench/matches/${id}`);
    await expectWithheld(200);
    expect((await server.call('GET', `/bench/matches/${twin.match}/recap`)).body).toMatchObject({
      done: false,
      turns: 1,
    });
    expect((await server.call('GET', `/match/${twin.match}`)).body).toContain('deleted before its end');
    await untilRendered(twin.match);
  });

  test('by an experiment, until that has finished', async () => {
    const record = {
      format: RECORD_FORMAT,
      name: 'spring',
      planned: { spec: {}, suite: planOf({ suite: { seeds: [SEED] } }).suite },
      held: [],
    };
    for (const [phase, status] of [
      ['Running', 401],
      ['Finished', 200],
    ]) {
      await writeRecord(data, { ...record, status: { phase, message: '' } });
      await expectWithheld(status);
    }
  });

  test('by resume likewise, and the new recap says who played before', async () => {
    const { body: resumed } = await server.harness('POST', `/bench/matches/${match.match}/resume`, {
      turn: 4,
      turns: 5,
      challengers: ['heir'],
    });
    expect(resumed).toMatchObject({ resumedTurn: 4 });
    await expectWithheld(401);
    do await move(resumed.seats[0], END_TURN);
    while (!(await observe(resumed.seats[0])).done);
    await expectWithheld(200);

    const { body: recap } = await server.call('GET', `/bench/matches/${resumed.match}/recap`);
    expect(recap).toMatchObject({ resumedFrom: match.match, resumedTurn: 4, turns: 6, chat: [{ text: SPEECH }] });
    expect(recap.seats[0].playedBy).toEqual([
      { from: 1, to: 3, challenger: LABELS[0] },
      { from: 4, to: 5, challenger: 'heir' },
    ]);
    expect(recap.moments.find(({ city }) => city === CITY).challenger).toBe(LABELS[0]);
    expect((await server.call('GET', `/match/${resumed.match}`)).body).toContain('3 turns played by another');
  });
});

describe('afterwards', () => {
  test('the list pages through the stored matches, newest first, past a damaged one', async () => {
    const manifest = await directory.manifest();
    const ids = Array.from({ length: 30 }, (_, count) => String(count).padStart(16, 'a'));
    for (const [count, id] of ids.entries()) {
      const stored = MatchDirectory.of(data, id);
      await mkdir(stored.root);
      await writeFile(
        stored.manifestPath(),
        count === 0 ? '{' : JSON.stringify({ ...manifest, id, createdAt: new Date(count * 1000).toISOString() }),
      );
    }
    const listed = async (page) =>
      [...(await server.call('GET', `/?page=${page}`)).body.matchAll(/id="match-(\w+)"/g)].map(([, id]) => id);
    const [first, second] = [await listed(1), await listed(2)];
    expect(first).toHaveLength(25);
    expect([...first, ...second].slice(3)).toEqual([match.match, ...ids.slice(1).reverse()]);
    expect([await statusOf('/?page=3'), await statusOf('/?page=x')]).toEqual([404, 400]);
  });

  test('a restarted server still has the story', async () => {
    await server.stop();
    server = await startServer({ dataDirectory: data, render: false });
    for (const path of story(match.match)) expect(await statusOf(path)).toBe(200);
  });

  test('a failed match has its story up to the failure, and no winner', async () => {
    await using failed = await startMatch({}, { dataDirectory: data });
    await failed.endTurns();
    await failed.crashForGood();
    expect((await meerkat(['render', failed.directory.root])).code).toBe(0);
    const { body } = await server.call('GET', `/bench/matches/${failed.id}/recap`);
    expect(body).toMatchObject({ phase: 'Failed', turns: 2, error: expect.stringContaining('crashing') });
    expect(body.moments.filter(({ kind }) => kind === 'victory')).toEqual([]);
    expect((await server.call('GET', `/match/${failed.id}`)).body).toContain('could not go on');
    expect(await statusOf(`/media/${failed.id}/world.mp4`)).toBe(200);
  });

  test('a render that fails says why and keeps the recap, and running it again mends it', async () => {
    for (const name of ['media', 'rendered.json', 'recap.json']) await rm(directory.path(name), { recursive: true });
    const failed = await meerkat(['render', directory.root], { env: { PATH: join(data, 'nowhere') } });
    expect([failed.code, failed.stderr]).toEqual([1, expect.stringContaining('meerkat setup')]);
    expect(await renderState(directory)).toEqual({ state: 'failed', error: expect.stringContaining('ffmpeg') });
    expect(await readdir(directory.path('media'))).toEqual([]);
    expect(await readdir(directory.root)).toContain('recap.json');
    expect(await readFile(pagePath(directory), 'utf8')).not.toContain('<video');

    const waiting = untilRendered(match.match);
    expect((await meerkat(['render', directory.root])).stdout.trim()).toBe(pagePath(directory));
    await waiting;
    expect((await readdir(directory.root)).filter((name) => /^\.rendering|error/.test(name))).toEqual([]);
    expect((await meerkat(['render', data])).stderr).toContain('holds no match.json');
  });
});
