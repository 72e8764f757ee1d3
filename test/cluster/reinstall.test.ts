import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { connectApi } from './support/api.ts';
import { apply, conditionOf, directoryOf, helm, listed, resource, statusOf } from './support/cluster.ts';
import { install } from './support/install.ts';

let api;
let live;

test('helm uninstall keeps the data, the keys and a live match for the next install', async () => {
  const before = await connectApi();
  live = (await before.harness('POST', '/bench/matches', { scenario: 'arena-short', turns: 2, challengers: ['x'] }))
    .body;
  await helm('uninstall', 'meerkat', '--wait');
  expect(existsSync(directoryOf(live.match).savePath(1))).toBe(true);

  await install('maxLiveMatches=1');
  api = await connectApi(before.token);
  await expect.poll(async () => (await api.harness('GET', `/bench/matches/${live.match}/saves`)).status).toBe(200);
  expect(await api.seat(live.seats[0].token).observe()).toMatchObject({ turn: 1, turnOpen: true });
});

test('past the limit, a posted match gets 429, and an applied one waits for a place', async () => {
  const names = async () => (await listed('Match')).map(({ metadata }) => metadata.name);
  const before = await names();
  expect((await api.harness('POST', '/bench/matches', { scenario: 'arena-short' })).status).toBe(429);
  expect(await names()).toEqual(before);

  await apply(resource('Match', 'next', { scenario: 'arena-short', turns: 1, render: false }));
  await expect.poll(() => conditionOf('next', 'Ready')).toMatchObject({ reason: 'Queued' });
  await api.play(live.seats[0].token, 'idle');
  await expect.poll(() => statusOf('next')).toMatchObject({ phase: 'Finished' });
});
