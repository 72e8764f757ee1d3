// The cluster's benchmarks. It prints their figures as JSON, for test/bench/cluster.bench.ts.

import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { parse } from 'yaml';
import { BUILT_IN_SCENARIOS } from '../../match/scenario.ts';
import { matchIdOf } from '../../operator/resources/match.ts';
import { bareStart } from '../bench/bare-engine.ts';
import { median } from '../bench/measure.ts';
import { apply, IMAGE, kube, kubectl, listed, NAMESPACE, remainsOf, resource, statusOf } from './support/cluster.ts';
import { install, setup } from './support/install.ts';
import { QUIET_SECONDS, until, writesAtRest } from './support/measure.ts';

const SEEDS = Array.from({ length: 11 }, (_, index) => 21 + index);
const RESOURCES = 500;
const CHURNED = 200;
const scenario = BUILT_IN_SCENARIOS.find(({ id }) => id === 'arena-short');

/** The measures take turns, so that a slow minute of the machine falls on all alike. */
async function mediansOverSeeds(...measures) {
  const values = measures.map(() => []);
  for (const seed of SEEDS) for (const [index, measure] of measures.entries()) values[index].push(await measure(seed));
  return values.map(median);
}

/** From `kubectl apply` until `isUp`. It then waits until the cluster is at rest again. */
async function timeToStart(object, isUp) {
  const start = performance.now();
  await apply(object);
  await until(isUp);
  const elapsed = performance.now() - start;
  await kubectl('delete', object.kind, object.metadata.name);
  await until(async () => (await listed('Namespace', 'meerkat.bench/tenant')).length === 0, 500);
  return elapsed;
}

function barePod() {
  const metadata = { name: 'bare', namespace: NAMESPACE };
  const containers = ['one', 'two'].map((name) => ({
    name,
    image: IMAGE,
    command: ['tini', '--', 'sleep', 'infinity'],
    securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } },
  }));
  const securityContext = { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } };
  const isReady = async () =>
    (await kube.get('Pod', metadata)).status.conditions?.some(
      ({ type, status }) => type === 'Ready' && status === 'True',
    );
  return timeToStart({ apiVersion: 'v1', kind: 'Pod', metadata, spec: { containers, securityContext } }, isReady);
}

const matchWith =
  (name, spec, turn = 1) =>
  (seed) =>
    timeToStart(
      resource('Match', name, { ...spec, seed, render: false }),
      async () => (await statusOf(name))?.turn >= turn,
    );

/** Deletes matches at every stage of their start, and counts the objects that outlast them. */
async function churn() {
  const spec = { scenario: scenario.id, render: false, seats: [{ challenger: 'x', driver: { policy: 'idle' } }] };
  const ids = [];
  let started = 0;
  async function createAndDelete() {
    for (let index = started++; index < CHURNED; index = started++) {
      const name = `churn-${index}`;
      ids.push(matchIdOf(await kube.create(resource('Match', name, spec))));
      await sleep((index % 10) * 400);
      await kube.delete('Match', { name });
    }
  }
  await Promise.all(Array.from({ length: 4 }, createAndDelete));
  const giveUp = performance.now() + 120_000;
  await until(
    async () => performance.now() > giveUp || (await listed('Namespace', 'meerkat.bench/tenant')).length === 0,
    1000,
  );
  let left = (await listed('Match')).length;
  for (const id of ids) left += (await remainsOf(id)).length;
  return left;
}

async function atRest() {
  await install('maxLiveMatches=2');
  const waiting = { scenario: scenario.id, seats: [{ challenger: 'silent' }] };
  const specs = [
    waiting,
    { scenario: 'unknown' },
    { ...waiting, seats: [{ challenger: 'x', driver: { player: 'absent' } }] },
  ];
  const matches = Array.from({ length: RESOURCES }, (_, index) =>
    resource('Match', `m${index}`, specs[index % specs.length]),
  );
  const start = performance.now();
  await apply(matches, '--server-side');
  const isSettled = ({ status }) =>
    status && status.conditions[0].reason !== 'Starting' && (!status.done || status.conditions.length === 3);
  await until(async () => (await listed('Match')).every(isSettled), 1000);
  const settleSeconds = (performance.now() - start) / 1000;
  return { settleSeconds, writes: await writesAtRest() };
}

await setup();
const example = parse(await readFile('examples/match.yaml', 'utf8')).spec;
const [pod, engine, alone, driven, played] = await mediansOverSeeds(
  barePod,
  (seed) => bareStart(scenario, seed),
  matchWith('alone', { scenario: scenario.id, seats: [{ challenger: 'remote' }] }),
  matchWith('driven', example),
  matchWith('played', example, scenario.turns),
);
const left = await churn();
const { settleSeconds, writes } = await atRest();

const ratio = (name, ms) => ({ name, value: ms / (pod + engine), unit: 'x' });
console.log(
  JSON.stringify([
    { name: 'a bare two-container pod, apply to Ready', value: pod, unit: 'ms' },
    { name: 'the bare engine, start to turn 1', value: engine, unit: 'ms' },
    { name: 'a Match played from outside, apply to turn 1', value: alone, unit: 'ms' },
    ratio('  against the bare pod plus the bare engine', alone),
    { name: 'a Match with six driver pods, apply to turn 1', value: driven, unit: 'ms' },
    ratio('  against the bare pod plus the bare engine', driven),
    { name: '  apply to its last turn', value: played, unit: 'ms' },
    {
      name: `objects left by ${CHURNED} Matches, deleted as they started`,
      value: left,
      unit: '',
      target: { atMost: 0 },
    },
    { name: `${RESOURCES} Matches, apply to settled`, value: settleSeconds, unit: 's' },
    { name: `  writes in the next ${QUIET_SECONDS} s`, value: writes, unit: '', target: { atMost: 0 } },
  ]),
);
