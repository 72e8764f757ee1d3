// The operator with many admitted Matches of six drivers, whose pods no node takes. It prints figures as JSON.
import { SEATS } from '../../seat/seats.ts';
import { timed } from '../bench/measure.ts';
import { apply, component, kube, kubectl, listed, resource } from './support/cluster.ts';
import { install, setup } from './support/install.ts';
import { QUIET_SECONDS, until, writesAtRest } from './support/measure.ts';

const [FEW, MANY] = [30, 300];
const CHANGES = 200;
const seats = SEATS.map(() => ({ challenger: 'scripted', driver: { policy: 'scripted' } }));

async function operatorMetric(name) {
  const [{ status }] = await component('operator');
  const text = await (await fetch(`http://${status.podIP}:8080/metrics`)).text();
  return [...text.matchAll(new RegExp(`^${name}\\S* (.*)`, 'gm'))].reduce((sum, [, value]) => sum + Number(value), 0);
}
const isIdle = async () =>
  (await operatorMetric('meerkat_operator_leader')) && !(await operatorMetric('meerkat_reconciles_queued'));
const cpuMs = async () => 1000 * (await operatorMetric('process_cpu_seconds_total'));

async function peakMegabytes() {
  const script = 'grep VmHWM /proc/$(tr -d " " </proc/1/task/1/children)/status';
  return Number(/\d+/.exec(await kubectl('exec', 'deploy/meerkat-operator', '--', 'sh', '-c', script))) / 1024;
}

async function growTo(count) {
  const matches = Array.from({ length: count }, (_, index) =>
    resource('Match', `m${index}`, { scenario: 'arena', seats }),
  );
  await apply(matches, '--server-side');
  await until(
    async () => (await listed('Match')).every(({ status }) => status?.conditions[0].reason === 'Unschedulable'),
    5000,
  );
  await until(isIdle, 1000);
}

/** The operator's CPU time for an edit that it answers with a status. The least of three, to leave out a resync. */
async function cpuMsPerChange() {
  const rounds = [];
  while (rounds.length < 3) {
    const before = await cpuMs();
    for (let change = 0; change < CHANGES; change++) {
      const name = `m${change % FEW}`;
      const { metadata } = await kube.patch('Match', { name }, { spec: { ttlSecondsAfterFinished: Date.now() % 1e9 } });
      await until(async () => (await kube.get('Match', { name })).status.observedGeneration === metadata.generation, 5);
    }
    rounds.push(((await cpuMs()) - before) / CHANGES);
  }
  return Math.min(...rounds);
}

await setup();
await install(`maxLiveMatches=${MANY}`, 'match.nodeSelector.pool=none');
await until(async () => (await component('operator')).length === 1, 500);
await growTo(FEW);
await cpuMsPerChange();
const withFew = await cpuMsPerChange();
const growing = await timed(() => growTo(MANY));
const withMany = await cpuMsPerChange();
const cpuBefore = await cpuMs();
const resting = await timed(writesAtRest);
const restingCores = ((await cpuMs()) - cpuBefore) / resting.ms;
const peak = await peakMegabytes();
await kubectl('delete', 'pod', '--selector=app.kubernetes.io/component=operator');
const restart = await timed(() => until(() => isIdle().catch(() => false), 1000));

console.log(
  JSON.stringify([
    {
      name: `from ${FEW} Matches to ${MANY}, with ${(await listed('Namespace', 'meerkat.bench/tenant')).length} namespaces`,
      value: growing.ms / 1000,
      unit: 's',
    },
    { name: `the operator's CPU for one change, among ${FEW}`, value: withFew, unit: 'ms' },
    { name: `  among ${MANY}`, value: withMany, unit: 'ms' },
    { name: '  the ratio', value: withMany / withFew, unit: 'x', target: { atMost: 1.5 } },
    { name: `writes in ${QUIET_SECONDS} s at rest`, value: resting.value, unit: '', target: { atMost: 0 } },
    { name: "  the operator's cores meanwhile", value: restingCores, unit: '' },
    { name: "the operator's peak memory", value: peak, unit: 'MB', target: { atMost: 400 } },
    { name: 'a new operator, until it has looked at everything', value: restart.ms / 1000, unit: 's' },
    { name: '  its peak memory', value: await peakMegabytes(), unit: 'MB', target: { atMost: 400 } },
  ]),
);
