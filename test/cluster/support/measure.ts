import { setTimeout as sleep } from 'node:timers/promises';
import { kubectl } from './cluster.ts';

/** Longer than the operator's resync, so that every resource is reconciled within it. */
export const QUIET_SECONDS = 75;

export async function until(holds, everyMs = 25) {
  while (!(await holds())) await sleep(everyMs);
}

/**
 * Requests that could change something, as the API server counts them. Leases, the nodes' own reports and the
 * scheduler's Events, which it repeats for an unplaced pod, are left out. The operator's Events are of the core group.
 */
async function writesSoFar() {
  return (await kubectl('get', '--raw', '/metrics'))
    .split('\n')
    .filter((line) => /^apiserver_request_total\{.*verb="(POST|PUT|PATCH|APPLY|DELETE)"/.test(line))
    .filter((line) => !/,resource="(leases|nodes)"|group="events\.k8s\.io"/.test(line))
    .reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
}

export async function writesAtRest() {
  // The kubelet and Kubernetes' own controllers are still reporting on the latest pods.
  await sleep(10_000);
  const before = await writesSoFar();
  await sleep(QUIET_SECONDS * 1000);
  return (await writesSoFar()) - before;
}
