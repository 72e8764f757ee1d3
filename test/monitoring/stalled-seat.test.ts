import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { packagePath } from '../../lib/package.ts';
import { example, shell } from '../docs/examples.ts';
import { startServer } from '../support/server.ts';
import { startPrometheus } from './prometheus.ts';

const CHALLENGER = 'a"b\\c\n{{ .Labels }} x="1"} 北🦦';
const SEED = 1234567891;
const RUNBOOK = readFileSync(packagePath('docs/alerts.md'), 'utf8');

test('a real Prometheus follows a seat that stalls, is paused, and is lost', async () => {
  const server = await startServer({ render: false });
  onTestFinished(() => server.stop());
  await using prometheus = await startPrometheus(server.url);
  const { match, seats } = await server.create({
    seed: SEED,
    turns: 1,
    challengers: ['prompt', CHALLENGER],
    turnDeadlineSeconds: 16,
  });
  const runbookCommand = (verb) =>
    shell(example('docs/alerts.md', `$ID/${verb}`), { env: { API: server.url, TOKEN: server.token, ID: match } });
  const move = (seat, type) =>
    server.call('POST', '/move', { token: seats[seat].token, body: { actions: [{ type }] } });
  await move(0, 'end_turn');
  // The deadline must not run until Prometheus has found the barrier.
  await runbookCommand('pause');
  await expect.poll(() => prometheus.query('meerkat_match_turn'), { interval: 100 }).toHaveLength(1);
  await runbookCommand('unpause');

  const seat = { match, seat: '1', challenger: CHALLENGER };
  await expect.poll(prometheus.firing, { interval: 100 }).toMatchObject([
    {
      labels: { alertname: 'MeerkatSeatStalled', ...seat },
      annotations: { summary: expect.stringContaining(JSON.stringify(CHALLENGER)) },
    },
  ]);

  await runbookCommand('pause');
  await expect.poll(prometheus.firing, { interval: 100 }).toEqual([]);
  expect((await server.call('GET', `/bench/matches/${match}`)).body.seatsPending).toEqual(['Agent1']);

  await server.call('POST', '/report', { token: seats[1].token, body: { outage: true } });
  await expect.poll(() => prometheus.query('meerkat_seat_outage'), { interval: 100 }).toMatchObject([{ metric: seat }]);

  for (const path of ['/metrics', `/metrics/matches/${match}`]) {
    const { body } = await server.call('GET', path);
    expect(spawnSync('promtool', ['check', 'metrics'], { input: body, encoding: 'utf8' })).toMatchObject({ status: 0 });
    expect(body).not.toContain(String(SEED));
    for (const name of body.match(/(?<=# TYPE )\w+/g)) expect(RUNBOOK).toContain(`\`${name}\``);
  }

  // The match ends with this, and is deleted at once, as a harness would.
  await move(1, 'forfeit');
  await server.untilDone(match);
  await server.harness('DELETE', `/bench/matches/${match}`);
  const names = async () =>
    (await prometheus.query(`{match="${match}",job="meerkat"}`)).map(({ metric }) => metric.__name__);
  await expect.poll(names, { interval: 100 }).toEqual(['meerkat_seat_dnf']);
  await expect
    .poll(prometheus.firing, { interval: 100 })
    .toMatchObject([{ labels: { alertname: 'MeerkatSeatLost', ...seat, cause: 'forfeit' } }]);
});
