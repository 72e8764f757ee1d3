// Before a Match starts, each of its models plays a practice turn. That runs in a pod and a namespace of its own, like
// a driver, since the operator calls no provider.
import { hash } from 'node:crypto';
import { parseJsonOrUndefined } from '../../lib/json.ts';
import { type CheckResult, checkSummary } from '../../match/profile/check-result.ts';
import type { Profile } from '../../match/profile/schema.ts';
import { costText } from '../../match/usage.ts';
import { BlockedError, blockerOf } from '../blocked.ts';
import type { Cluster } from '../cluster.ts';
import { readCredentials } from '../credentials.ts';
import { keyOf } from '../kube/cache.ts';
import { type Match, ownedBy, type Pod } from '../kube/kinds.ts';
import { type ConditionUpdate, conditionOf } from '../kube/status.ts';
import { DRIVER, LABELS, labelsOf } from '../names.ts';
import { checkPod } from '../objects/check-pod.ts';
import type { SecretData } from '../objects/driver-secret.ts';
import { isOutdated } from '../objects/pod-parts.ts';
import { isOverdue, podProblem } from '../pod-health.ts';
import { type Launch, matchIdOf } from '../resources/match.ts';
import { closeNamespace, openNamespace } from '../tenancy.ts';

const COMPONENT = 'check';

interface Check {
  /** Named for the profile and its key: a corrected one is checked anew, and an unchanged one is paid for once. */
  namespace: string;
  profile: Profile;
  credentials: SecretData;
}

async function checksOf(cluster: Cluster, id: string, { tenants }: Launch): Promise<Check[]> {
  const checks = new Map<string, Check>();
  for (const tenant of tenants) {
    const { profile } = tenant;
    if (!profile?.spec.model) continue;
    const credentials = await readCredentials(cluster, tenant);
    const revision = hash('sha256', JSON.stringify([id, profile.spec, credentials])).slice(0, 12);
    const namespace = `meerkat-${id}-${COMPONENT}-${revision}`;
    checks.set(namespace, { namespace, profile, credentials });
  }
  return [...checks.values()];
}

async function startCheck(cluster: Cluster, match: Match, { namespace, profile, credentials }: Check): Promise<void> {
  const { kube, config } = cluster;
  const labels = labelsOf(COMPONENT, { [LABELS.match]: matchIdOf(match) });
  const metadata = { name: DRIVER, namespace, labels };
  await openNamespace(cluster, namespace, labels, []);
  await kube.ensure({ kind: 'Secret', metadata, immutable: true, data: credentials });
  await kube.ensure(checkPod(config, { ...metadata, ownerReferences: ownedBy(match) }, profile));
}

/** Undefined until the pod has ended. */
function resultIn({ status }: Pod, { profile }: Check): CheckResult | undefined {
  if (status?.phase !== 'Succeeded' && status?.phase !== 'Failed') return undefined;
  const { message = '', reason = status.message } = status.containerStatuses?.[0]?.state?.terminated ?? {};
  const lastLine = message.trim().split('\n').at(-1);
  const results = parseJsonOrUndefined(lastLine ?? '');
  if (Array.isArray(results)) return results[0];
  return {
    player: profile.spec.capabilities.playerName,
    problem: `its check broke off: ${lastLine || reason}`,
    warnings: [],
  };
}

/** Deletes the namespaces of a match's checks, but for those named. */
export async function closeChecks(cluster: Cluster, id: string, kept: string[] = []): Promise<void> {
  const names = cluster.namespaces
    .inGroup(id)
    .filter(({ metadata: { labels } }) => labels?.[LABELS.component] === COMPONENT)
    .map(({ metadata }) => metadata.name);
  await Promise.all(names.filter((name) => !kept.includes(name)).map((name) => closeNamespace(cluster, name)));
}

const checked = (holds: boolean, reason: string, message: string): ConditionUpdate => ({
  type: 'Checked',
  holds,
  reason,
  message,
});

/** Starts the checks that are missing, and gives the Checked condition. Undefined for a match with no model. */
export async function keepChecks(cluster: Cluster, match: Match, launch: Launch): Promise<ConditionUpdate | undefined> {
  const id = matchIdOf(match);
  const checks = await checksOf(cluster, id, launch);
  const needed = checks.map(({ namespace }) => namespace);
  await closeChecks(cluster, id, needed);
  if (checks.length === 0) return undefined;
  // A drain takes the pods of checks that have passed, and those are not paid for again.
  const before = conditionOf(match, 'Checked');
  const isUnchanged = needed.every((name) => {
    const madeAt = cluster.namespaces.get(keyOf({ name }))?.metadata.creationTimestamp;
    return madeAt && before && Date.parse(madeAt) < Date.parse(before.lastTransitionTime);
  });
  if (before?.status === 'True' && isUnchanged) return { ...before, holds: true };

  const states = await Promise.all(
    checks.map(async (check) => {
      const pod = cluster.pods.get(keyOf({ namespace: check.namespace, name: DRIVER }));
      const problem = pod ? podProblem(pod) : await blockerOf(startCheck(cluster, match, check));
      if (pod && (isOverdue(pod) || (problem && isOutdated(cluster.config, cluster.config.drivers, pod.metadata)))) {
        await cluster.kube.delete('Pod', pod.metadata, { force: true });
      }
      if (problem) throw new BlockedError(problem.reason, problem.message);
      return { ...check, result: pod && resultIn(pod, check) };
    }),
  );
  const failed = states.find(({ result }) => result?.problem);
  if (failed?.result) {
    const retry = `Correct the Player or its Secret, or try again with: kubectl -n ${failed.namespace} delete pod ${DRIVER}`;
    return { ...checked(false, 'CheckFailed', `${checkSummary(failed.result)}. ${retry}`), warning: true };
  }
  const results = states.flatMap(({ result }) => result ?? []);
  if (results.length < checks.length) return checked(false, 'Checking', 'each model is playing a practice turn');
  const costs = results.map(({ player, usage }) => `${player}: ${costText(usage ? [usage] : []) ?? 'no prices'}`);
  return checked(true, 'CheckPassed', `the practice turns cost: ${costs.join(', ')}`);
}
