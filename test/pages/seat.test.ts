// Two real matches: a betrayal that ends in conquest, and a team of models beside a seat that forfeits.
import { once } from 'node:events';
import { readdir, readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { DuckDBInstance } from '@duckdb/node-api';
import send from 'send';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { playWithModel } from '../../drivers/model/index.ts';
import { SeatClient } from '../../seat/client.ts';
import { modelProfile } from '../models/profiles.ts';
import { END_TURN, startMatch } from '../support/barrier.ts';
import { expectUsable, PHONE, startBrowser, tabTo } from '../support/browser.ts';
import { saying, standIn, startProviders } from '../support/providers/index.ts';
import { meerkat, startServer } from '../support/server.ts';
import { playBetrayal } from '../support/war.ts';

const THOUGHT = '</pre><img src=x onerror=alert(1)> The coast looks rich';
const TURNS = 5;

let war, team, live, server, browser;
const open = (path, viewport) => browser.open(server.url + path, viewport);
const turnPath = (seat, turn, { id } = team) => `/match/${id}/seat/${seat}/turn/${turn}`;
const shownTurn = async (page) => Number(/Turn (\d+)/.exec(await page.textContent('h1'))[1]);

/** Turn 2 meets a provider's outage, turn 3 has an unusable answer, and turn 4 an illegal action. */
function model() {
  const calls = new Map();
  return (request) => {
    if (request.role === 'expert') return standIn(request);
    const call = calls.get(request.turn) ?? 0;
    calls.set(request.turn, call + 1);
    if (request.turn === 2 && call < 3) return { fail: 'serverError' };
    if (request.turn === 3 && call === 0) return { text: 'I would rather chat.' };
    const reasoning =
      { 4: THOUGHT, 5: `${'Let me see. '.repeat(400)}So be it.` }[request.turn] ??
      `Nothing new on turn ${request.turn}.`;
    if (request.turn !== 4) return { ...standIn(request), reasoning };
    const [, unit] = /^(\d+)[\d ]* Explorer@/m.exec(request.present);
    const actions = [
      { type: 'goto', unit: Number(unit), x: 999, y: 999 },
      { type: 'say', text: 'Hello all' },
      END_TURN,
    ];
    return {
      ...saying(request, call === 0 ? { lookups: [{ type: 'rules', name: 'Phalanx' }] } : { actions }),
      reasoning,
    };
  };
}

beforeAll(async () => {
  process.env.MEERKAT_LOG_LEVEL = 'error';
  war = await playBetrayal();
  const { dataDirectory } = war;
  const seats = [{ challenger: 'sol + luna', protocols: { expert: {} } }, { challenger: 'quitter' }];
  team = await startMatch({ seats, turns: TURNS, seed: 7, turnMode: 'sealed' }, { dataDirectory });
  await team.move(1, { type: 'forfeit' });
  const providers = await startProviders({ reply: model() });
  const profile = modelProfile({}, { prices: { input: 3, output: 15 } });
  const play = (token) => playWithModel(new SeatClient({ url: team.url, token }), profile, providers.env);
  await Promise.all([play(team.tokens[0]), play(await team.tokenFor({ seat: 0, role: 'expert' }))]);
  await Promise.all([team.untilDone(), providers.close()]);
  [server, browser] = await Promise.all([startServer({ dataDirectory, render: false }), startBrowser()]);
  live = await server.create({ challengers: ['waiter'], seed: 1234567 });
});

afterAll(async () => {
  await Promise.all([server?.stop(), team?.stop()]);
  await war?.stop();
  await browser?.close();
});

describe("a seat's turn", () => {
  test('shows what the model saw, thought and did, as text, with its actions on the map', async () => {
    await using page = await open(turnPath(0, 4));
    const words = await page.textContent('main');
    for (const part of [
      THOUGHT,
      'Turn 4 of 5',
      'Result of rules',
      'Refused: ',
      'Hello all',
      '2 calls',
      'tokens in',
      '$0.0',
    ])
      expect(words).toContain(part);
    expect(await page.locator('main img').count()).toBe(1);
    await expect.poll(() => page.$eval('.fogged img', (image) => image.naturalWidth)).toBeGreaterThan(0);
    expect(await page.locator('.marks .refused text').allTextContents()).toEqual(['1']);
    await expectUsable(page, 'turn');
  });

  test('shows the exchange with the expert, and failures', async () => {
    await using page = await open(turnPath(0, 2));
    expect(await page.textContent('#team')).toMatch(/defuser.*What now\?.*expert.*Found a city/s);
    expect(await page.textContent('#thought-defuser')).toContain('Failure (outage)');
    expect(await page.textContent('#thought-expert')).toContain('What now?');
    await expectUsable(page, 'turn-team');
  });

  test('the keyboard alone steps and jumps, the focus stays, and Back and reload keep the turn', async () => {
    await using page = await open(turnPath(0, 1), PHONE);
    const press = async (selector, turn) => {
      await tabTo(page, selector);
      await page.keyboard.press('Enter');
      await expect.poll(() => shownTurn(page)).toBe(turn);
      expect(await page.evaluate(() => `#${document.activeElement.id}`)).toBe(selector);
    };
    await press('#next-failure', 2);
    await press('#next-failure', 3);
    await press('#next-refusal', 4);
    await press('#next', 5);
    expect(page.url()).toBe(server.url + turnPath(0, 5));
    await page.goBack();
    await expect.poll(() => shownTurn(page)).toBe(4);
    expect(await page.inputValue('#seat-turn')).toBe('4');
    await page.reload();
    expect(await shownTurn(page)).toBe(4);
    expect((await page.locator('#seat-turn').boundingBox()).width).toBeGreaterThan(300);
  });

  test('a seat without a transcript shows its actions, and leads to its battle and its broken treaty', async () => {
    await using page = await open(turnPath(1, 1, war));
    expect(await page.textContent('#turns')).toMatch(/Next battle: turn 2.*Next broken treaty: turn 2/);
    await page.click('#next-broken-treaty');
    await expect
      .poll(() => page.locator('.actions code').allTextContents())
      .toEqual(['declare_war', 'attack', 'move', 'attack']);
    expect(await page.textContent('#situation')).toContain('Red broke its ceasefire with Blue');
    expect(await page.locator('.marks line').count()).toBe(3);
    await expectUsable(page, 'turn-war');
  });

  test('a long thought shows its start, and the rest on request', async () => {
    await using page = await open(`/match/${team.id}/seat/0/turn/5`);
    const end = page.locator('#thought-defuser').getByText('So be it.').first();
    expect(await end.isVisible()).toBe(false);
    await page.locator('#thought-defuser summary', { hasText: 'more characters' }).first().click();
    expect(await end.isVisible()).toBe(true);
  });

  test("a seat's reasoning can be searched, and the search survives reload", async () => {
    await using page = await open(`/match/${team.id}/seat/0`);
    const found = () => page.locator('.turn-line:visible a').allTextContents();
    expect(await found()).toHaveLength(TURNS);
    await tabTo(page, '[name=q]');
    await page.keyboard.type('COAST rich');
    await page.reload();
    await expect.poll(found).toEqual(['Turn 4']);
    expect(await page.textContent('mark')).toBe('coast');
    await expectUsable(page, 'search');
  });

  test('follows the fog: a live match shows none of it without the harness credential', async () => {
    const paths = [
      turnPath(0, 1, { id: live.match }),
      `/match/${live.match}/seat/0`,
      `/match/${live.match}/map/0/1.svg`,
    ];
    for (const path of paths) {
      const statusWith = async (token) => (await server.call('GET', path, { token })).status;
      expect([await statusWith(), await statusWith(live.seats[0].token), await statusWith(server.token)]).toEqual([
        401, 401, 200,
      ]);
    }
    for (const path of [turnPath(6, 1), turnPath(0, TURNS + 1), turnPath(0, '1e0')])
      expect((await server.call('GET', path)).status).toBe(404);
  });
});

describe("a match's page", () => {
  test("ends a DNF's line at the hand-off, and says what each score is made of", async () => {
    await using page = await open(`/match/${team.id}`);
    const { rank } = await team.status();
    const scores = rank.toSorted((a, b) => a.seat - b.seat).map(({ score }) => String(score));
    expect(await page.locator('.legend b').allTextContents()).toEqual(scores);
    expect(await page.locator('.legend .parts span').first().getAttribute('title')).toMatch(/^[1-9] from citizens$/);
    const moments = await page.textContent('#moments');
    expect(moments).toContain("quitter forfeited, and the engine's AI took its seat over");
    expect(moments).toContain("the engine's AI (Agent1) founded");
    expect(moments).not.toContain('quitter founded');
    expect(await page.textContent('#no-videos')).toContain('has no videos');
    await expectUsable(page, 'match');
  });

  test("keeps its turn in the address, and leads to each seat's view of that turn", async () => {
    await using page = await open(`/match/${war.id}`, PHONE);
    expect((await page.locator('#turn').boundingBox()).width).toBeGreaterThan(300);
    await tabTo(page, '#turn');
    await page.keyboard.press('ArrowLeft');
    await page.locator('.views a').nth(1).click();
    await page.waitForURL(server.url + turnPath(1, 2, war));
    await page.goBack();
    await expect
      .poll(async () => [await page.inputValue('#turn'), await page.textContent('#date')])
      .toEqual(['2', expect.stringMatching(/^Turn 2/)]);
    await expectUsable(page, 'match-war');
    expect(await page.$eval('#standings .scroll', (box) => box.scrollWidth - box.clientWidth)).toBe(0);
  });

  test('loads again a map that failed', async () => {
    await using page = await open('/');
    await page.route('**/world/*.svg', (route) => route.abort(), { times: 1 });
    await page.goto(`${server.url}/match/${team.id}`);
    await expect.poll(() => page.$eval('.world img', (image) => image.naturalWidth)).toBeGreaterThan(0);
  });
});

test('the list searches and filters, and a live update keeps the focus and the layout', async () => {
  await using page = await open('/');
  const shown = () => page.$$eval('.match', (matches) => matches.map(({ id }) => id.slice(6)));
  expect(await page.getAttribute(`#match-${war.id} a.tag`, 'href')).toMatch(/^\/match\/\w{16}$/);
  await expectUsable(page, 'list');
  await page.fill('[name=q]', 'LUNA sealed');
  await page.keyboard.press('Enter');
  await expect.poll(() => shown().catch(() => [])).toEqual([team.id]);

  await page.goto(`${server.url}/?state=live`);
  expect(await shown()).toEqual([live.match]);
  await page.click('.match .title');
  await tabTo(page, '[name=token]');
  await page.keyboard.type('half a tok');
  const box = await page.locator('[name=token]').boundingBox();
  await server.call('POST', '/move', { token: live.seats[0].token, body: { actions: [END_TURN] } });
  await expect.poll(() => page.textContent('#heading')).toContain('turn 2 of');
  expect(await page.evaluate(() => document.activeElement.value)).toBe('half a tok');
  expect(await page.locator('[name=token]').boundingBox()).toEqual(box);
  await expectUsable(page, 'scoreboard');
});

describe('meerkat site', () => {
  const publish = async (name, ...flags) => {
    const out = join(war.dataDirectory, name);
    const { stdout, stderr } = await meerkat(['site', '--data', war.dataDirectory, '--out', out, ...flags]);
    expect(stdout, stderr).toMatch(/wrote \d matches.*\n1 more show only their scoreboards/);
    return out;
  };
  const textIn = async (folder) => {
    const files = (await readdir(folder, { recursive: true, withFileTypes: true })).filter((file) => file.isFile());
    return (await Promise.all(files.map((file) => readFile(join(file.parentPath, file.name), 'latin1')))).join('');
  };

  test('works from disk, without transcripts and without the secrets of a live match', async () => {
    const out = await publish('plain');
    expect(await textIn(out)).not.toMatch(/The coast looks rich|1234567|transcripts\//);
    expect(await readdir(join(out, 'match', live.match))).toEqual(['index.html']);
    const duckdb = await (await DuckDBInstance.create()).connect();
    const listed = await duckdb.runAndReadAll(`select match from '${out}/tables/matches.parquet'`);
    expect(listed.getRows().flat()).toContain(team.id);
    expect(listed.getRows().flat()).not.toContain(live.match);
    duckdb.closeSync();
    expect(await textIn(out)).toContain('tables/actions.parquet');
    await using page = await browser.open(pathToFileURL(join(out, 'index.html')).href);
    await page.fill('[name=q]', 'quitter');
    await page.click('.match:visible .title');
    await page.locator('#turn').fill('3');
    await page.locator('.views a').first().click();
    await page.click('#next');
    await page.waitForURL(/turn\/4\.html$/);
    expect(await page.textContent('#actions')).toContain('Refused: ');
    await expect.poll(() => page.$eval('.fogged img', (image) => image.naturalWidth)).toBeGreaterThan(0);
  });

  test('works under any path of a web server, with transcripts when asked', async () => {
    await publish('with', '--transcripts');
    const files = createServer((request, response) =>
      send(request, request.url.split('?')[0], { root: war.dataDirectory }).pipe(response),
    );
    await using _files = files.listen(0, '127.0.0.1');
    await once(files, 'listening');
    await using page = await browser.open(
      `http://127.0.0.1:${files.address().port}/with/match/${team.id}/seat/0/turn/3.html`,
    );
    await page.click('#next');
    await expect.poll(() => page.textContent('main')).toContain(THOUGHT);
    await page.click('text=Matches');
    await page.waitForURL(/with\/index\.html$/);
  });
});
