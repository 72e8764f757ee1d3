import type { V1ContainerStatus } from '@kubernetes/client-node';
import type { Pod } from './kube/kinds.ts';

export interface PodProblem {
  reason: 'Unschedulable' | 'ImageUnavailable' | 'ContainerCannotStart' | 'Crashing';
  message: string;
  restarts: number;
}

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

/** What keeps a pod from running, beyond an ordinary start. */
export function podProblem(pod: Pod): PodProblem | undefined {
  const unscheduled = pod.status?.conditions?.find(({ reason }) => reason === 'Unschedulable');
  const problem = unscheduled
    ? { reason: 'Unschedulable' as const, message: unscheduled.message, restarts: 0 }
    : pod.status?.containerStatuses?.map(containerProblem).find(Boolean);
  return problem && { ...problem, message: `pod ${pod.metadata.namespace}/${pod.metadata.name}: ${problem.message}` };
}

/** Evicted, refused by its node or shut down with it. The kubelet will not start it again. */
export function isLost({ status, spec }: Pod): boolean {
  if (status?.phase !== 'Succeeded') return status?.phase === 'Failed';
  const disrupted = status.conditions?.some(({ type, status }) => type === 'DisruptionTarget' && status === 'True');
  return disrupted || spec?.restartPolicy === 'Always';
}
