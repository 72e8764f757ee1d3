import { expect, test } from 'vitest';
import { conditionsAfter } from '../../operator/kube/status.ts';
import { isAway, isLost, overranItsDisk, podProblem } from '../../operator/pod-health.ts';

test('a condition keeps its time until its status flips', () => {
  const after = (conditions, holds, reason, year) =>
    conditionsAfter(
      { metadata: { generation: 2 }, status: { conditions } },
      [{ type: 'Ready', holds, reason, message: '' }],
      new Date(year),
    );
  const queued = after([], false, 'Queued', '2001');
  const starting = after(queued, false, 'Starting', '2002');
  expect(starting).toEqual([{ ...queued[0], reason: 'Starting', observedGeneration: 2 }]);
  expect(after(starting, true, 'Running', '2003')[0].lastTransitionTime).toMatch(/^2003/);
});

const pod = (status, restartPolicy = 'Always') => ({
  metadata: { namespace: 'n', creationTimestamp: new Date().toISOString(), name: 'p' },
  spec: { restartPolicy },
  status,
});
const withContainer = (fields) => pod({ containerStatuses: [{ name: 'c', image: 'i', restartCount: 0, ...fields }] });
const crash = { terminated: { exitCode: 1, message: 'starting\nmeerkat: no such model\n' } };
const notReady = { phase: 'Running', conditions: [{ type: 'Ready', status: 'False' }] };
const silent = pod({ ...notReady, containerStatuses: [{ ready: true }] });

test.for([
  [withContainer({ state: { waiting: { reason: 'ContainerCreating' } } }), undefined],
  [withContainer({ state: crash }), undefined],
  [withContainer({ state: { running: {} }, lastState: crash, restartCount: 3 }), undefined],
  [withContainer({ state: { terminated: { exitCode: 0 } }, restartCount: 1 }), undefined],
  [withContainer({ state: { waiting: { reason: 'ErrImageNeverPull' } } }), 'ImageUnavailable'],
  [withContainer({ state: { waiting: { reason: 'CreateContainerConfigError' } } }), 'ContainerCannotStart'],
  [withContainer({ state: crash, restartCount: 1 }), 'Crashing'],
  [pod({ conditions: [{ type: 'PodScheduled', reason: 'Unschedulable', message: 'no room' }] }), 'Unschedulable'],
  [silent, 'NodeSilent'],
  [{ metadata: { creationTimestamp: '2001-01-01T00:00:00Z' } }, 'SlowToStart'],
])('pod problem %#: $1', ([given, reason]) => {
  expect(podProblem(given)?.reason).toBe(reason);
});

test("a crash loop is reported with the program's last line", () => {
  const looping = withContainer({ state: { waiting: { reason: 'CrashLoopBackOff' } }, lastState: crash });
  expect(podProblem(looping).message).toBe('pod n/p: container c keeps exiting with code 1: meerkat: no such model');
});

test('a pod is lost when its node ended it, and not when its driver finished', () => {
  const shutDown = { phase: 'Succeeded', conditions: [{ type: 'DisruptionTarget', status: 'True' }] };
  expect(isLost(pod({ phase: 'Failed', reason: 'Evicted' }))).toBe(true);
  expect(isLost(pod({ phase: 'Succeeded' }))).toBe(true);
  expect(isLost(pod(shutDown, 'OnFailure'))).toBe(true);
  expect(isLost(pod({ phase: 'Succeeded' }, 'OnFailure'))).toBe(false);
  expect(isLost(pod({ phase: 'Running' }))).toBe(false);
});

test("a pod that is not Ready is away only where that is not its own program's doing", () => {
  const leaving = { ...pod({ phase: 'Running' }), metadata: { deletionTimestamp: '2999-01-01T00:00:00Z' } };
  expect([undefined, pod({ phase: 'Pending' }), silent, leaving].map(isAway)).toEqual([true, true, true, true]);
  const evicted = { phase: 'Failed', reason: 'Evicted' };
  const forTheNode = { ...evicted, conditions: [{ type: 'DisruptionTarget', status: 'True' }] };
  expect([pod(evicted), pod(forTheNode), undefined].map(overranItsDisk)).toEqual([true, false, false]);
  expect(isAway(pod({ ...notReady, containerStatuses: [{ ready: false, state: crash }] }))).toBe(false);
});
