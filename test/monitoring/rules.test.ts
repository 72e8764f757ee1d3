import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { packagePath } from '../../lib/package.ts';
import { scratchDirectory } from '../support/server.ts';

const RULES_FILE = packagePath('charts/meerkat/alerts.yaml');
const RULES = parse(readFileSync(RULES_FILE, 'utf8')).groups.flatMap(({ rules }) => rules);

// Series have one value a minute, in promtool's notation.
const M = 'match="m",instance="pod"';
const SEAT = `${M},seat="2",challenger="sol"`;
const seat = { match: 'm', seat: '2', challenger: 'sol' };
const PAUSED = { [`meerkat_match_paused{${M}}`]: '1x60' };
const STILL = {
  'meerkat_match_in_play{match="m",instance="api"}': '1x60',
  [`meerkat_match_phase{${M},phase="Running"}`]: '1x60',
  [`meerkat_match_turn{${M}}`]: '7x60',
  [`meerkat_match_paused{${M}}`]: '0x60',
  [`meerkat_match_deadline_seconds{${M}}`]: '1200x60',
};
const waiting = (remaining, waited = '0+60x60') => ({
  ...STILL,
  [`meerkat_seat_remaining_seconds{${SEAT}}`]: remaining,
  [`meerkat_seat_waited_seconds{${SEAT}}`]: waited,
});
const PLAYING = { ...waiting('1190x60', '10x60'), [`meerkat_match_turn{${M}}`]: '1+1x60' };
const OUTAGE = { [`meerkat_seat_outage{${SEAT}}`]: '1x60' };
const volume = (free) => ({
  'meerkat_volume_free_bytes{instance="a"}': free,
  'meerkat_volume_size_bytes{instance="a"}': '1000x60',
});
const stalled = (left) => ['MeerkatSeatStalled', seat, `Seat 2 ("sol") of match m has stalled, and is DNF in ${left}.`];
const STUCK = ['MeerkatMatchNotAdvancing', { match: 'm' }, 'Match m is not advancing.'];
const HELD = ['MeerkatProviderOutage', seat, 'Match m is held: the provider of seat 2 ("sol") is down.'];
const NO_OPERATOR = ['MeerkatOperatorDown', {}, 'No meerkat operator is leading.'];

/** By minute, the one alert that is firing as `[name, labels, summary]`, or null for none. */
const OF_A_MATCH = {
  'a match being played': [PLAYING, { 1: null, 59: null }],
  'a silent seat': [waiting('1200-60x19'), { 9: null, 10: stalled('10m 0s') }],
  'a silent seat with two minutes': [
    { ...waiting('120 60'), [`meerkat_match_deadline_seconds{${M}}`]: '120x60' },
    { 0: null, 1: stalled('1m 0s') },
  ],
  'a slow seat with a day': [
    { ...waiting('86400-60x60'), [`meerkat_match_deadline_seconds{${M}}`]: '86400x60' },
    { 59: null },
  ],
  'an outage, which stops every clock': [
    { ...waiting('100x60', '4000x60'), ...OUTAGE },
    { 0: null, 1: HELD, 59: HELD },
  ],
  'a seat lost, as a barrier and the API both say': [
    {
      ...PLAYING,
      [`meerkat_seat_dnf{${SEAT},cause="deadline"}`]: '_ 1x59',
      [`meerkat_seat_dnf{${SEAT.replace('pod', 'api')},cause="deadline"}`]: '_ 1x59',
    },
    { 0: null, 1: ['MeerkatSeatLost', { ...seat, cause: 'deadline' }, 'Seat 2 ("sol") of match m is DNF: deadline.'] },
  ],
  'a turn that waits for nobody': [STILL, { 4: null, 7: STUCK }],
  'a turn that a busy seat never ends': [waiting('1190x60', '3000+60x60'), { 15: null, 16: STUCK }],
  'a barrier that is gone': [{ 'meerkat_match_in_play{match="m"}': '1x60' }, { 4: null, 5: STUCK }],
  'anchors playing on': [{ ...STILL, [`meerkat_match_turn{${M}}`]: '1+9x60' }, { 30: null }],
  'a finished match whose barrier is still there': [
    { [`meerkat_match_phase{${M},phase="Finished"}`]: '1x60', [`meerkat_match_turn{${M}}`]: '30x60' },
    { 30: null },
  ],
  'crashes, each in a new pod': [
    {
      ...PLAYING,
      'meerkat_match_recoveries_total{match="m",instance="a"}': '4x4 stale',
      'meerkat_match_recoveries_total{match="m",instance="b"}': '_x5 5 6 stale',
      'meerkat_match_recoveries_total{match="m",instance="c"}': '_x8 7x50',
    },
    {
      7: null,
      8: ['MeerkatMatchKeepsRecovering', { match: 'm' }, 'Match m has recovered from 3 crashes in 30 minutes.'],
      40: null,
    },
  ],
};

const OTHERS = {
  'a Match that cannot pull its image': [
    { 'meerkat_match_not_ready{match="m",name="demo",reason="ImageUnavailable"}': '1x60' },
    {
      4: null,
      5: [
        'MeerkatMatchBlocked',
        { match: 'm', name: 'demo', reason: 'ImageUnavailable' },
        'Match demo (m) is not Ready: ImageUnavailable.',
      ],
    },
  ],
  'a failed match': [
    {
      'meerkat_match_failed{match="m",instance="a"}': '1x30 stale',
      'meerkat_match_failed{match="m",instance="b"}': '1x30 stale',
    },
    { 0: ['MeerkatMatchFailed', { match: 'm' }, 'Match m has Failed, and ranks nobody.'], 31: null },
  ],
  'a render that works when tried again': [{ 'meerkat_render_failed{match="m"}': '1x2 stale' }, { 2: null, 6: null }],
  'a render that stays failed': [
    { 'meerkat_render_failed{match="m"}': '1x30' },
    { 5: ['MeerkatRenderFailed', { match: 'm' }, 'Match m could not be rendered.'] },
  ],
  'a render that a quota refuses': [
    { 'meerkat_render_blocked{match="m",reason="CreateRefused"}': '1x60' },
    {
      29: null,
      30: [
        'MeerkatRenderBlocked',
        { match: 'm', reason: 'CreateRefused' },
        'The cluster cannot run the render of match m: CreateRefused.',
      ],
    },
  ],
  'a reconcile that fails once, and then for good': [
    { 'meerkat_reconciles_failing{controller="match"}': '1 0x9 1x50' },
    {
      15: null,
      21: ['MeerkatReconcilesFailing', { controller: 'match' }, "The operator's match controller keeps failing."],
    },
  ],
  'a volume with room': [volume('200x60'), { 59: null }],
  'a volume nearly full': [
    volume('40x60'),
    { 4: null, 5: ['MeerkatVolumeFilling', {}, 'The data volume is filling, and has 4% left.'] },
  ],
  'a volume filling fast': [
    volume('550-5x60'),
    { 10: null, 20: ['MeerkatVolumeFilling', {}, 'The data volume is filling, and has 45% left.'] },
  ],
  'one machine, which has no operator': [{ 'meerkat_api_info{instance="a"}': '1x60' }, { 59: null }],
  'a standby that takes over': [
    { 'meerkat_operator_leader{instance="a"}': '1x5 stale', 'meerkat_operator_leader{instance="b"}': '0x7 1x50' },
    { 7: null, 20: null },
  ],
  'an operator that is gone': [
    { 'meerkat_operator_leader{instance="a"}': '1x5 stale' },
    { 8: null, 9: NO_OPERATOR, 59: NO_OPERATOR },
  ],
  'an operator that never leads': [{ 'meerkat_operator_leader{instance="a"}': '0x60' }, { 3: NO_OPERATOR }],
  'two API replicas that go one after the other': [
    { 'meerkat_api_info{instance="a"}': '1x5 stale', 'meerkat_api_info{instance="b"}': '1x20 stale' },
    { 20: null, 23: ['MeerkatApiDown', {}, "meerkat's API does not answer."] },
  ],
};

const scratch = await scratchDirectory();
afterAll(() => rm(scratch, { recursive: true }));

/** Every rule is checked at each of the minutes, so an alert that should be silent is caught too. */
function unitTest([name, [series, expected]]) {
  const checks = Object.entries(expected).flatMap(([minute, firing]) =>
    RULES.map(({ alert, labels, annotations }) => {
      const [firingName, ownLabels, summary] = firing ?? [];
      const description = annotations.description.replace('{{ $labels.name }}', ownLabels?.name);
      const raised = {
        exp_labels: { ...labels, ...ownLabels },
        exp_annotations: { ...annotations, summary, description },
      };
      return { eval_time: `${minute}m`, alertname: alert, exp_alerts: firingName === alert ? [raised] : [] };
    }),
  );
  const input = Object.entries(series).map(([selector, values]) => ({ series: selector, values }));
  return { name, interval: '1m', input_series: input, alert_rule_test: checks };
}

async function expectPromtoolToPass(cases) {
  const file = join(scratch, 'cases.yaml');
  const tests = cases.map(unitTest);
  await writeFile(file, stringify({ rule_files: [RULES_FILE], tests }, { aliasDuplicateObjects: false }));
  const { status, stdout, stderr } = spawnSync('promtool', ['test', 'rules', file], { encoding: 'utf8' });
  expect(status, stdout + stderr).toBe(0);
}

const CASES = Object.entries({ ...OF_A_MATCH, ...OTHERS });

test('each alert fires when it should, and no other does', async () => {
  const fired = CASES.flatMap(([, [, expected]]) => Object.values(expected).flatMap((firing) => firing?.[0] ?? []));
  expect(new Set(fired)).toEqual(new Set(RULES.map(({ alert }) => alert)));
  await expectPromtoolToPass(CASES);
});

test('a paused match raises nothing, whatever else is wrong with it', async () => {
  const silenced = (expected) => Object.fromEntries(Object.keys(expected).map((minute) => [minute, null]));
  await expectPromtoolToPass(
    Object.entries(OF_A_MATCH).map(([name, [series, expected]]) => [
      name,
      [{ ...series, ...PAUSED }, silenced(expected)],
    ]),
  );
});

test('each alert links to its own entry in the runbook', () => {
  const runbook = readFileSync(packagePath('docs/alerts.md'), 'utf8');
  expect(runbook.match(/(?<=^### )Meerkat\w+$/gm)).toEqual(RULES.map(({ alert }) => alert));
  for (const { alert, annotations } of RULES) expect(annotations.runbook).toBe(`docs/alerts.md#${alert.toLowerCase()}`);
});
