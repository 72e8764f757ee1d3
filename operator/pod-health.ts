import type { V1ContainerStatus } from '@kubernetes/client-node';
import type { Pod } from './kube/kinds.ts';

export interface PodProblem {
  reason: 'Unschedulable' | 'ImageUnavailable' | 'ContainerCannotStart' | 'Crashing' | 'NodeSilent' | 'SlowToStart';
  message: string;
  restarts: number;
}

/** Past the end of a deleted pod's grace period. */
const OVERDUE_MS = 10_000;
const SLOW_START_MS = 2 * 60_000;
const IMAGE_FAULTS = /^(ErrImage|ImagePull|InvalidImageName|ImageInspectError|RegistryUnavailable)/;
const START_FAULTS = /^(CreateContainer|RunContainer)/;

function containerProblem({ name, image, state, lastState, restartCount }: V1ContainerStatus): PodProblem | undefined {
  const problem = (reason: PodProblem['reason'], message: string): PodProblem => ({
    reason,
    message: `container ${name} ${message}`,
    restarts: restartCount,
  });
  const { reason = '', message = '' } = state?.waiting ?? {};
  if (IMAGE_FAULTS.test(reason)) return problem('ImageUnavailable', `cannot pull ${image}: ${message}`);
  if (START_FAULTS.test(reason)) return problem('ContainerCannotStart', `cannot start: ${message}`);
  // One crash is routine: the kubelet restarts the container at once.
  const crash = reason === 'CrashLoopBackOff' ? lastState?.terminated : restartCount > 0 && state?.terminated;
  if (!crash || crash.exitCode === 0) return undefined;
  const lastWords = crash.message?.trim().split('\n').at(-1) ?? crash.reason;
  return problem('Crashing', `keeps exiting with code ${crash.exitCode}: ${lastWords}`);
}

/** It was deleted, and its node has not said that it stopped. */
export const isOverdue = ({ metadata: { deletionTimestamp } }: Pod): boolean =>
  !!deletionTimestamp && Date.now() - Date.parse(deletionTimestamp) > OVERDUE_MS;

function placementProblem({ status, spec }: Pod): PodProblem | undefined {
  const unscheduled = status?.conditions?.find(({ reason }) => reason === 'Unschedulable');
  if (unscheduled) return { reason: 'Unschedulable', message: unscheduled.message ?? '', restarts: 0 };
  // Kubernetes marks the pods of a silent node, and leaves their containers as it last heard of them.
  const isMarked = status?.conditions?.some(({ type, status }) => type === 'Ready' && status === 'False');
  if (!isMarked || !status?.containerStatuses?.every(({ ready }) => ready)) return undefined;
  return { reason: 'NodeSilent', message: `its node ${spec?.nodeName} does not answer`, restarts: 0 };
}

/** A volume that will not attach, for one, shows only in the pod's Events. */
function slowStart(pod: Pod): PodProblem | undefined {
  if (!isStarting(pod) || Date.now() - Date.parse(pod.metadata.creationTimestamp) < SLOW_START_MS) return undefined;
  return {
    reason: 'SlowToStart',
    message: 'it has not started in minutes; "kubectl describe pod" says why',
    restarts: 0,
  };
}

/** What keeps a pod from running, beyond an ordinary start. */
export function podProblem(pod: Pod): PodProblem | undefined {
  const problem =
    placementProblem(pod) ?? pod.status?.containerStatuses?.map(containerProblem).find(Boolean) ?? slowStart(pod);
  return problem && { ...problem, message: `pod ${pod.metadata.namespace}/${pod.metadata.name}: ${problem.message}` };
}

const isDisrupted = ({ status }: Pod): boolean =>
  !!status?.conditions?.some(({ type, status }) => type === 'DisruptionTarget' && status === 'True');

/** Evicted, refused by its node or shut down with it. The kubelet will not start it again. */
export function isLost(pod: Pod): boolean {
  if (pod.status?.phase !== 'Succeeded') return pod.status?.phase === 'Failed';
  return isDisrupted(pod) || pod.spec?.restartPolicy === 'Always';
}

/** It wrote more than its own limit allows. An eviction for the node's sake is marked as a disruption. */
export const overranItsDisk = (pod: Pod | undefined): boolean => pod?.status?.reason === 'Evicted' && !isDisrupted(pod);

const isStarting = (pod: Pod): boolean => (pod.status?.phase ?? 'Pending') === 'Pending';

/** It does not run, and that is the cluster's doing and not its program's. */
export const isAway = (pod: Pod | undefined): boolean =>
  !pod || isStarting(pod) || isLost(pod) || !!pod.metadata.deletionTimestamp || !!placementProblem(pod);
